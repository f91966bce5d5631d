package recipe

// Notation says how a site writes the numbers or the dates of a field that is converted.
type Notation struct {
	// Decimal and Order settle 1.250 and 3/4/2026. Where they are not known, Locale does.
	Decimal string `yaml:"decimal,omitempty" json:"decimal,omitempty" validate:"omitempty,len=1,containsany=.0x2C"`
	Order   string `yaml:"date_order,omitempty" json:"order,omitempty" validate:"omitempty,oneof=dmy mdy"`
	// Locale is the page's language, which also gives the names of months and the words for millions.
	Locale string `yaml:"locale,omitempty" json:"locale,omitempty" validate:"omitempty,bcp47_language_tag"`
	// Unit is the text around the site's numbers, as in "$#" or "# kB". A value in another unit or currency stays text.
	Unit string `yaml:"unit,omitempty" json:"unit,omitempty"`
	// Per is how many of the source's units make one, as 100 cents do.
	Per float64 `yaml:"per,omitempty" json:"per,omitempty" validate:"min=0"`
}
