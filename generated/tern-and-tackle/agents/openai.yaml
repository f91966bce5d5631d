interface:
  display_name: "Tern & Tackle"
  short_description: "Search the shop's products by name"
  default_prompt: "Use $tern-and-tackle to search the shop's products by name."
