package recipe

import (
	"slices"

	"skillforge/internal/jsonv"
)

// WithRenamed gives a field another name in lessons, or takes it out of them if the name is empty.
func WithRenamed(lessons []Lesson, field, name string) []Lesson {
	inRecord := func(record *jsonv.Value) *jsonv.Value {
		if record.Get(field) == nil {
			return record
		}
		if record = record.Clone(); name != "" {
			record.Keys[slices.Index(record.Keys, field)] = name
		} else if record.Delete(field); record.IsBlank() {
			return nil
		}
		return record
	}
	lessons = slices.Clone(lessons)
	for i, lesson := range lessons {
		lessons[i].Record, lessons[i].AsRead = inRecord(lesson.Record), inRecord(lesson.AsRead)
		if at := slices.Index(lesson.Absent, field); at >= 0 {
			lessons[i].Absent = slices.Delete(slices.Clone(lesson.Absent), at, at+1)
			if name != "" {
				lessons[i].Absent = append(lessons[i].Absent, name)
			}
		}
	}
	return lessons
}

// RenameField gives a field another name, also wherever the action speaks of it.
func (a *Action) RenameField(at int, name string) {
	old := a.Fields[at].Name
	renamed := func(names []string) []string {
		if i := slices.Index(names, old); i >= 0 {
			return slices.Replace(slices.Clone(names), i, i+1, name)
		}
		return names
	}
	a.Fields[at].Name, a.Lessons = name, WithRenamed(a.Lessons, old, name)
	for i, param := range a.Params {
		a.Params[i].Covers, a.Params[i].Misses = renamed(param.Covers), renamed(param.Misses)
	}
}

// WithoutField takes a field out of lessons, and leaves out those that then say nothing.
func WithoutField(lessons []Lesson, field string) []Lesson {
	return slices.DeleteFunc(WithRenamed(lessons, field, ""), func(l Lesson) bool {
		return l.Record == nil && len(l.Absent) == 0 && l.NotARecord == "" && l.Count == nil
	})
}

// followFields lets lessons follow fields that were renamed or removed by hand, where it is plain which.
// A wrong pairing cannot pass, since the skill's tests assert the lessons.
func (a *Action) followFields() {
	var taught, gone []string
	for _, lesson := range a.Lessons {
		taught = slices.Concat(taught, lesson.Shown(), lesson.Absent)
	}
	names := a.FieldNames()
	for _, name := range taught {
		if !slices.Contains(names, name) && !slices.Contains(gone, name) {
			gone = append(gone, name)
		}
	}
	untaught := slices.DeleteFunc(names, func(name string) bool { return slices.Contains(taught, name) })
	for i, name := range gone {
		if len(untaught) == 0 {
			a.Lessons = WithoutField(a.Lessons, name)
		} else if len(untaught) == len(gone) {
			a.Lessons = WithRenamed(a.Lessons, name, untaught[i])
		}
	}
}
