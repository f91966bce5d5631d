package witness

import "golang.org/x/net/html"

// Elements gives the page's tree, and for each record the element that shows it, or nil.
func (l *List) Elements() (root *html.Node, regions []*html.Node) {
	regions = make([]*html.Node, len(l.regions))
	for i, region := range l.regions {
		if region != nil {
			regions[i] = region.node
		}
	}
	return l.page.body.node, regions
}
