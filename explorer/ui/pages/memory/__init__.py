"""The Memory page."""

from explorer.ui.page import Page
from explorer.ui.pages.memory.focus import MemoryMarks
from explorer.ui.pages.memory.form import show_form
from explorer.ui.pages.memory.pictures import TABS

PAGE = Page("misplaced_gradient", show_form, TABS, MemoryMarks)
