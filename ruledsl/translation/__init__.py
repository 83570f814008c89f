"""Translations: gettext catalogs, and the voice that speaks from them."""
