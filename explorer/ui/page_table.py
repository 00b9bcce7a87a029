"""Each topic's page, which is imported on its first visit."""

from typing import Any

from explorer.core.kinds import Topic
from explorer.ui.page import Page, show_case_page


def show_topic_page(topic: Topic) -> None:
    show_case_page(topic, page_of(topic))


def page_of(topic: Topic) -> Page[Any]:
    match topic.name:
        case "view":
            from explorer.ui.pages import view

            return view.PAGE
        case "gather":
            from explorer.ui.pages import gather

            return gather.PAGE
        case "graph":
            from explorer.ui.pages import graph

            return graph.PAGE
        case "roll":
            from explorer.ui.pages import roll

            return roll.PAGE
        case "split":
            from explorer.ui.pages import split

            return split.PAGE
        case "api":
            from explorer.ui.pages import api

            return api.PAGE
        case "memory":
            from explorer.ui.pages import memory

            return memory.PAGE
