"""From embedded texts to likelihood ratios of one author against two. docs/methods.md has the equations."""
