"""Where each paragraph stands, and whether it is an aside. No rule here changes the paragraphs."""
