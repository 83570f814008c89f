"""Translations: gettext catalogs, and the `Voice` that looks text up in them."""
