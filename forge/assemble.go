package forge

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"

	"skillforge/forge/apikey"
	"skillforge/forge/describe"
	"skillforge/forge/propose"
	"skillforge/forge/prove"
	"skillforge/forge/recipe"
	"skillforge/forge/render"
	"skillforge/forge/skilldir"
	"skillforge/internal/jsonv"
)

// Start returns the skill that a draft adds to: the existing one, or an empty one. It fails if the draft's place is taken.
func Start(d *Draft) (*skilldir.Skill, error) {
	if d.Into == "" {
		if _, err := os.Lstat(d.Folder()); err == nil {
			return nil, fmt.Errorf("%s exists: choose another --name, or add an action to it with --into", d.Folder())
		}
		return skilldir.New(d.Name), nil
	}
	s, err := skilldir.Load(d.Into)
	switch {
	case err != nil:
		return nil, err
	case s.Recipe.Action(d.actionName()) != nil:
		return nil, fmt.Errorf("%s already has the action %s: name this one with --action", d.Into, d.actionName())
	case d.Follows != "" && s.Recipe.Action(d.Follows) == nil:
		return nil, fmt.Errorf("%s has no action %s to follow", d.Into, d.Follows)
	}
	return s, nil
}

// Assemble makes the skill from a proof, in memory.
func (s *Search) Assemble(ctx context.Context, proof *prove.Proof) (*skilldir.Skill, error) {
	d := s.draft
	skill, err := Start(d)
	if err != nil {
		return nil, err
	}
	listers, err := s.Listers(ctx, proof)
	if err != nil {
		return nil, err
	}
	page := s.w.Recording.Page.DOM
	describe.Action(proof.Action, s.w.Recording.Page, proof.Items)
	skill.Recipe.Site = cmp.Or(skill.Recipe.Site, describe.Site(page, proof.Action, proof.Items))
	for _, one := range append([]*prove.Proof{proof}, listers...) {
		skill.Put(one)
	}
	if err := s.keepKeys(ctx, skill, proof); err != nil {
		return nil, err
	}
	skill.KeepLandmark(proof, s.w.Recording, s.w.Secrets())
	if d.AnyHost {
		skill.Recipe.BaseURL = cmp.Or(skill.Recipe.BaseURL, proof.Action.Origin())
	}
	skill.Recipe.Entry = cmp.Or(d.Entry, skill.Recipe.Entry)
	description := &skill.Recipe.Description
	description.When, description.NotWhen = append(description.When, d.When...), append(description.NotWhen, d.NotWhen...)
	if d.Description != "" && d.Description != render.Description(skill.Recipe) {
		description.Text = d.Description
	}
	if d.Follows != "" {
		chain, err := s.chain(ctx, skill, proof)
		if err != nil {
			return nil, err
		}
		skill.Recipe.Actions = append(skill.Recipe.Actions, chain)
	}
	return skill, nil
}

// keepKeys takes the API keys in the draft's address and the action's requests out of the skill, and tells the author where they go.
func (s *Search) keepKeys(ctx context.Context, skill *skilldir.Skill, proof *prove.Proof) error {
	evidence := apikey.Evidence{Address: s.draft.URL, Action: proof.Action, Items: proof.Items, Recording: s.w.Recording}
	if !s.w.offline && !s.draft.Write {
		evidence.Try = func(a *recipe.Action) (string, bool) { return s.prover.Try(ctx, proof, a) }
	}
	keys, err := evidence.Keys(skill.Recipe.Name, skill.Keys())
	if err != nil {
		return err
	}
	profileName := cmp.Or(s.draft.Profile, skill.Recipe.Name+"-keys")
	skill.KeepKeys(keys, profileName)
	proof.Doubts = append(proof.Doubts, keys.Notes(profileName)...)
	return nil
}

// chain joins the proved action to the one that it follows.
func (s *Search) chain(ctx context.Context, skill *skilldir.Skill, proof *prove.Proof) (*recipe.Action, error) {
	first := skill.Recipe.Action(s.draft.Follows)
	var fixture struct{ Items []*jsonv.Value }
	if err := json.Unmarshal(skill.Known(first.Name), &fixture); err != nil {
		return nil, fmt.Errorf("%s, action %s: %w", render.FixturesPath, first.Name, err)
	}
	chain, err := s.prover.ProveChain(ctx, first, fixture.Items, proof)
	if err != nil {
		return nil, err
	}
	return propose.ChainAction(first, proof.Action, chain), nil
}
