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
	// check tells the key from others that choose the same slot. It is never 0.
	check uint32
	// meaning is an index of the lexicon's meanings, and 0 for words that only start a phrase.
	meaning uint16
	// goesOn says that a longer phrase starts with these letters.
	goesOn bool
}

// table is a hash table with open addressing. Lint looks up every word that it reads, and most of that time is spent waiting
// for memory. Here a look-up reads one small entry, where a map reads several places.
type table [1 << slotBits]entry

// slotBits leaves room for three times the longest word list.
const slotBits = 14

// find returns a key's entry, or else the empty one that would hold it.
func (t *table) find(k key) *entry {
	const scatter = 0x9E3779B97F4A7C15
	for at := k * scatter >> (64 - slotBits); ; at = (at + 1) % (1 << slotBits) {
		// One test for "found or empty" is easy for the processor to predict, where either alone is not.
		if slot := &t[at]; min(slot.check^k.check(), slot.check) == 0 {
			return slot
		}
	}
}

// put returns a key's entry to be filled in.
func (t *table) put(k key) *entry {
	slot := t.find(k)
	slot.check = k.check()
	return slot
}

func (k key) check() uint32 { return uint32(k) | 1 }
