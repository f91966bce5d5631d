package audit

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"skillforge/internal/plugin"
	"skillforge/linter/internal/audit/source"
)

// PluginsIn lists the plugins that a source declares, in manifests of their own or in its marketplaces.
func PluginsIn(from *source.Source) (plugins []*plugin.Plugin) {
	byDir := map[string]*plugin.Plugin{}
	add := func(found *plugin.Plugin) {
		if known := byDir[found.Dir]; known != nil {
			known.Declarations = append(known.Declarations, found.Declarations...)
		} else {
			byDir[found.Dir], plugins = found, append(plugins, found)
		}
	}
	for _, dir := range from.Plugins {
		declared, _ := plugin.In(from.Files(), dir)
		for _, found := range declared {
			add(found)
		}
		for _, folder := range source.PluginFolders[1:] {
			if manifest := plugin.ReadManifest(from.Files(), path.Join(dir, folder, "plugin.json")); manifest != nil {
				add(&plugin.Plugin{Dir: dir, Declarations: []plugin.Declaration{{Manifest: manifest, Value: manifest.Root}}})
			}
		}
	}
	return plugins
}

// pluginExtras are what a plugin may hold beside its declared parts: settings, programs on the agent's PATH, and scripts.
var pluginExtras = []string{"settings.json", "hooks.json", "mcp.json", "monitors", "hooks", "bin", "scripts"}

// InspectPlugin audits a plugin's hooks, servers, commands and agents, and whatever they run.
// Its skills are audited as skills. sift may leave out some of its files.
func InspectPlugin(ctx context.Context, from *source.Source, p *plugin.Plugin, sift func([]source.File) []source.File) (*Skill, error) {
	r := newReview(from, p.Dir)
	r.IsPlugin = true
	if name := p.Name(); name != "." {
		r.Name = name
	}
	parts, err := from.LoadOnly(p.Dir, partsOf(from.Files(), p))
	if err != nil {
		return r.refuse(err), ctx.Err()
	}
	r.files = sift(parts)
	for _, declaration := range p.Declarations {
		r.claims.purpose += " " + declaration.Get("description").String()
		if file, holdsSettings := entryAsFile(p, declaration); holdsSettings {
			r.files, r.entryFile = append(r.files, file), file.Path
		}
	}
	if readme, err := from.LoadOnly(p.Dir, []string{"README.md"}); err == nil && len(readme) > 0 {
		r.claims.readme = string(readme[0].Data)
	}
	r.files = slices.Clip(r.files)
	return r.judge(ctx, func(name string) (source.File, bool) {
		found, err := from.LoadOnly(p.Dir, []string{name})
		if err != nil || len(found) != 1 || len(r.files) >= source.MaxSkillFiles {
			return source.File{}, false
		}
		r.files = append(r.files, found[0])
		return found[0], true
	})
}

// ListOtherFiles adds to an audited plugin the rest of its folder but for its skills. A lock needs those too: a hook may run
// any of them by a path that it works out.
func ListOtherFiles(audited *Skill, from *source.Source, p *plugin.Plugin, sift func([]source.File) []source.File) error {
	others, err := from.Load(p.Dir, func(name string) bool { return from.InSkill(path.Join(p.Dir, name)) })
	if err != nil {
		return fmt.Errorf("the plugin at %s cannot be locked: %w; name the folder of its skills", audited.Path, err)
	}
	isListed := map[string]bool{}
	for _, file := range audited.Files {
		isListed[file.Path] = true
	}
	for _, file := range sift(others) {
		// A marketplace changes with every other plugin in it.
		if !isListed[file.Path] && path.Base(file.Path) != "marketplace.json" {
			audited.Files = append(audited.Files, describeFile(file))
		}
	}
	return nil
}

// partsOf lists a plugin's own files, relative to its folder.
func partsOf(files fs.FS, p *plugin.Plugin) (parts []string) {
	for _, kind := range plugin.Kinds {
		if kind != plugin.Skills {
			parts = append(parts, p.Files(files, kind)...)
		}
	}
	for _, folder := range source.PluginFolders {
		parts = append(parts, path.Join(p.Dir, folder, "plugin.json"))
	}
	for _, extra := range pluginExtras {
		// Most of these are missing.
		_ = fs.WalkDir(files, path.Join(p.Dir, extra), func(name string, item fs.DirEntry, err error) error {
			if err == nil && item.Name() == "node_modules" {
				return fs.SkipDir
			}
			parts = append(parts, name)
			return nil
		})
	}
	for i, part := range parts {
		parts[i] = relativeTo(p.Dir, part)
	}
	return parts
}

func relativeTo(dir, name string) string {
	relative, _ := filepath.Rel(dir, name) // Both are relative to the source, so it cannot fail.
	return filepath.ToSlash(relative)
}

// entryAsFile returns a marketplace with all but one plugin's entry blanked, if that entry holds hooks or servers itself.
func entryAsFile(p *plugin.Plugin, entry plugin.Declaration) (source.File, bool) {
	inline := slices.Concat(entry.Inline(plugin.Hooks), entry.Inline(plugin.MCPServers), entry.Inline(plugin.LSPServers))
	if entry.Value == entry.Manifest.Root || len(inline) == 0 {
		return source.File{}, false
	}
	before := entry.Manifest.Source[:entry.Start]
	blank := strings.Repeat("\n", strings.Count(before, "\n")) + strings.Repeat(" ", len(before)-strings.LastIndex(before, "\n")-1)
	return source.File{Path: relativeTo(p.Dir, entry.Manifest.Path), Data: []byte(blank + entry.Manifest.Text(entry.Span))}, true
}
