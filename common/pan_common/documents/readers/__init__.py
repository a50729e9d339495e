"""One module a format, each with `read(source) -> list[Line]`, and what several of them share."""
