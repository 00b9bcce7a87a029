"""The Split page."""

from explorer.ui.page import Page
from explorer.ui.pages.split.following import SplitMarks
from explorer.ui.pages.split.form import FORM, show_form
from explorer.ui.pages.split.pictures import TABS

PAGE = Page("split_columns", show_form, TABS, SplitMarks, FORM)
