"""Each topic's page, which is imported on its first visit."""

from explorer.core.kinds import Topic
from explorer.ui.page import show_case_page


def show_topic_page(topic: Topic) -> None:
    match topic.name:
        case "view":
            from explorer.ui.pages.view import PAGE
        case "gather":
            from explorer.ui.pages.gather import PAGE
        case "graph":
            from explorer.ui.pages.graph import PAGE
        case "roll":
            from explorer.ui.pages.roll import PAGE
        case "split":
            from explorer.ui.pages.split import PAGE
        case "api":
            from explorer.ui.pages.api import PAGE
        case "memory":
            from explorer.ui.pages.memory import PAGE
    show_case_page(topic, PAGE)
