package install

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"skillforge/linter"
)

func TestInstallingAtOnceLosesNothing(t *testing.T) {
	enterInstallProject(t)
	var installs sync.WaitGroup
	for n := range 6 {
		name := fmt.Sprint("notes-", n)
		putSkillFiles(t, "src/"+name+"/SKILL.md", strings.Replace(notesManifest("One."), "notes", name, 1))
		installs.Go(func() {
			if _, err := Install(t.Context(), "src/"+name, InstallOptions{Agent: "claude-code"}); err != nil {
				t.Error(err)
			}
		})
	}
	installs.Wait()
	report, err := linter.Audit(t.Context(), []string{".claude/skills"}, linter.AuditOptions{Locked: true})
	if err != nil || len(report.Skills) != 6 || report.Fails(linter.VerdictReject) {
		t.Errorf("the lock does not hold all six: %v", err)
	}
}
