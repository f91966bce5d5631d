package linter

import (
	"os"

	"skillforge/internal/home"
	"skillforge/internal/installed"
	"skillforge/linter/internal/audit/lock"
	"skillforge/linter/internal/audit/source"
)

// lockSet finds the lock that a skill belongs to, and reads each lock once.
type lockSet struct {
	// named is the one lock to use, if the user chose one.
	named string
	read  map[lock.Location]*lock.Lock
}

func (s *lockSet) locate(source string) (lock.Location, error) {
	if s.named != "" {
		return lock.Location{Path: s.named}, nil
	}
	if !installed.IsGlobal(source) {
		return lock.Location{Path: lock.FileName}, nil
	}
	userHome, err := os.UserHomeDir()
	if err != nil {
		return lock.Location{}, err
	}
	path, err := home.Path(lock.FileName)
	return lock.Location{Path: path, Home: userHome}, err
}

func (s *lockSet) open(source string) (*lock.Lock, error) {
	at, err := s.locate(source)
	if err != nil || s.read[at] != nil {
		return s.read[at], err
	}
	held, err := lock.Read(at)
	if s.read == nil {
		s.read = map[lock.Location]*lock.Lock{}
	}
	s.read[at] = held
	return held, err
}

// comparison sets one skill or plugin against its lock. Without a lock it does nothing.
type comparison struct {
	lock             *lock.Lock
	source           string
	isPlugin, byName bool
}

func (r *auditRun) lockOf(source string, isPlugin bool) (comparison, error) {
	if !r.Locked {
		return comparison{}, nil
	}
	held, err := r.locks.open(source)
	return comparison{held, source, isPlugin, r.byName}, err
}

func (c comparison) sift(files []source.File) []source.File {
	if c.lock == nil {
		return files
	}
	return c.lock.WithoutResidue(c.source, c.isPlugin, files)
}

func (c comparison) compare(audited *AuditedSkill, err error) (*AuditedSkill, error) {
	if err == nil && c.lock != nil {
		c.lock.Compare(audited, c.byName)
	}
	return audited, err
}
