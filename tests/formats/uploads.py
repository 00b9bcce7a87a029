from io import BytesIO

from explorer.formats.files.opening import open_files


def read_upload(data):
    """Return the cases in a file's bytes, read as the app and the command line read them."""
    return open_files([("upload", BytesIO(data))]).cases
