package prove

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"skillforge/forge/propose"
	"skillforge/forge/recipe"
	"skillforge/internal/jsonv"
)

// recordsFollowed is how many records, besides the example's, a chain is tried on.
const recordsFollowed = 3

// ProveChain finds how the records of first lead to a proved action, by following some that were not its example.
// recorded are the records in first's fixture, which serve where the site cannot be asked.
func (p *Prover) ProveChain(ctx context.Context, first *recipe.Action, recorded []*jsonv.Value, then *Proof) (*recipe.Chain, error) {
	x := &experiment{Prover: p, Proof: then, ctx: ctx}
	records := recorded
	if !p.Offline {
		x.report("Following other records of %s", first.Name)
		records = slices.Concat(x.page(first, first.Examples(), nil).Items, recorded)
	}
	chains, err := propose.Chains(first, records, then.Action)
	if !x.keep(err) {
		return nil, x.err
	}
	if p.Offline {
		x.doubt("Without the site, the way from %s to this action was not tried on other records.", first.Name)
		return chains[0], nil
	}

	var best *recipe.Chain
	var bestFollowed, bestTried int
	for _, chain := range chains {
		followed, tried := x.followSome(chain, records)
		if best == nil || followed > bestFollowed {
			best, bestFollowed, bestTried = chain, followed, tried
		}
		if followed == tried {
			break
		}
	}
	switch {
	case x.err != nil:
		return nil, x.err
	case bestTried == 0:
		x.doubt("%s gave no other record on which to try this action.", first.Name)
	case bestFollowed == 0:
		return nil, fmt.Errorf("for the %s of other records of %s, this action finds nothing, or another record: "+
			"make %[2]s again with a field that has the value which this action takes, or with the record's link, "+
			"as --field url=ADDRESS", best.Args[0].Field, first.Name)
	case bestFollowed < bestTried:
		x.doubt("This action worked for only %d of %d other records of %s.", bestFollowed, bestTried, first.Name)
	default:
		x.Evidence.Source = append(x.Evidence.Source, fmt.Sprintf("%d other records of %s lead to their own", bestTried, first.Name))
	}
	return best, nil
}

// followSome tries a chain on records from all over the list, and counts those that lead to a record of their own.
func (x *experiment) followSome(chain *recipe.Chain, records []*jsonv.Value) (followed, tried int) {
	var example *jsonv.Value
	var others []*jsonv.Value
	seen := map[string]bool{}
	for _, record := range records {
		if chain.LeadsTo(record, x.Action.Examples()) {
			example = record
		} else if key := record.Get(chain.Args[0].Field); !key.IsBlank() && !seen[key.Plain()] {
			seen[key.Plain()], others = true, append(others, record)
		}
	}
	tried = min(len(others), recordsFollowed)
	for i := range tried {
		record := others[i*len(others)/tried]
		if found := x.follow(chain, record); len(found) > 0 && x.belongsTo(found[0], record, example, chain.Link) {
			followed++
		}
	}
	return followed, tried
}

func (x *experiment) follow(chain *recipe.Chain, record *jsonv.Value) []*jsonv.Value {
	a, args := x.Action.Clone(), x.Action.Examples()
	if chain.Link == "" {
		for _, arg := range chain.Args {
			args[arg.Param] = arg.From(record)
		}
		return x.page(a, args, nil).Items
	}
	link := recipe.Literal(record.Get(chain.Link).Plain())
	if host, err := recipe.HostOf(link); err != nil || !slices.Contains(x.Hosts, host) {
		return nil
	}
	if a.Visit.URL = link; a.Main() != nil {
		a.Main().URL, a.Main().Query = link, nil
	}
	return x.page(a, args, nil).Items
}

// belongsTo reports whether what was found is about this record. It is not if it is the example's again, or if it has
// no value in common with the record, where the example's had.
// Pages that the records themselves link to may well agree, as most issues are open.
func (x *experiment) belongsTo(found, record, example *jsonv.Value, link string) bool {
	if len(x.Items) == 0 || !x.Action.Single {
		return true
	}
	hadAny := false
	for _, name := range record.Keys {
		for _, other := range found.Keys {
			isArgument := slices.ContainsFunc(x.Action.Params, func(p recipe.Param) bool { return p.Example == example.Get(name).Plain() })
			if example.Get(name).IsBlank() || isArgument || example.Get(name).Plain() != x.Items[0].Get(other).Plain() {
				continue
			}
			if hadAny = true; record.Get(name).Plain() == found.Get(other).Plain() {
				return found.JSON() != x.Items[0].JSON()
			}
		}
	}
	page := func(of *jsonv.Value) string { return strings.Split(of.Get(link).Plain(), "#")[0] }
	return !hadAny && (found.JSON() != x.Items[0].JSON() || page(record) != page(example))
}
