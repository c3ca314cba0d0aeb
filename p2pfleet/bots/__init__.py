"""Programs in any language as players, spoken to in lines. docs/bots.md is the protocol."""
