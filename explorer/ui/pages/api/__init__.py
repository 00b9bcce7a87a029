"""The API page: one copy, reduce, transpose or broadcast call."""

from explorer.ui.page import Page
from explorer.ui.pages.api.form import FIRST_SAMPLES, show_form
from explorer.ui.pages.api.pictures import TABS, ApiMarks
from explorer.ui.pages.api.strides import FORM

PAGE = Page(FIRST_SAMPLES["copy"], show_form, TABS, ApiMarks, FORM)
