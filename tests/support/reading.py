"""What the readers make of a file."""

from groundsight.core.picture import Picture
from groundsight.readers.catalogue import open_source
from groundsight.settings.reading import ReadingSettings


def source_of(data, **settings):
    return open_source(data, ReadingSettings(**settings))


def records_of(data, **settings):
    """Each record's own fields as plain values, or its error."""
    entries = source_of(data, **settings).entries()
    return [entry.error or _plain(entry.record) for entry in entries]


def _plain(value):
    if hasattr(value, "model_fields_set"):
        names = value.model_fields_set & type(value).model_fields.keys()
        return {name: _plain(getattr(value, name)) for name in names}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    return (value.name or value.open().getpixel((0, 0))) if isinstance(value, Picture) else value
