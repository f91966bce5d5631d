package prose

// key is the hash (FNV-1a) of some folded letters. That of a phrase goes on from that of its first words.
type key uint64

const noLetters key = 14695981039346656037

func (k key) with(letters []byte) key {
	for _, letter := range letters {
		k = (k ^ key(letter)) * 1099511628211
	}
	return k
}

// entry is what a word list says of some letters. Its zero value is that of unlisted ones.
type entry struct {
	key key
	// meaning is nil for words that only start a phrase.
	meaning *Set
	// goesOn says that a longer phrase starts with these letters.
	goesOn bool
}

// table is a hash table with open addressing. Lint looks up every word that it reads, and a map takes twice as long.
type table struct {
	// slots has the places of the entries. It is sparse, so the first slot nearly always answers.
	slots [1 << 16]uint16
	// entries starts with that of unlisted letters, to which the empty slots lead.
	entries []entry
}

func newTable(room int) *table { return &table{entries: make([]entry, 1, room+1)} }

// slotOf returns the slot that leads to a key's entry, or else the empty one that is to.
func (t *table) slotOf(k key) *uint16 {
	for at := uint16(k ^ k>>32); ; at++ {
		// One test for "found or empty" is easy for the processor to predict, where either alone is not.
		if slot := &t.slots[at]; min(t.entries[*slot].key^k, key(*slot)) == 0 {
			return slot
		}
	}
}

func (t *table) get(k key) *entry { return &t.entries[*t.slotOf(k)] }

// put returns a key's entry to be filled in at once.
func (t *table) put(k key) *entry {
	slot := t.slotOf(k)
	if *slot == 0 {
		*slot, t.entries = uint16(len(t.entries)), append(t.entries, entry{key: k})
	}
	return &t.entries[*slot]
}
