"""Recipes, fitting, splits and caches."""
