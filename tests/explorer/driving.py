"""Driving the explorer as a user would."""

import asyncio
import time

from textual.widgets import TabbedContent

from pukeko.explorer.app import Explorer


class User:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    async def settle(self):
        """Wait until the screen is laid out and no work is under way, twice running."""
        deadline, calm = time.monotonic() + 120, 0
        while calm < 2:
            assert time.monotonic() < deadline
            await self.pilot.pause(0.01)
            is_drawn = self.app.screen._compositor.size.area
            calm = calm + 1 if is_drawn and not (self.app.job or self.app.questions) else 0

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            await self.settle()

    async def type(self, text, *then):
        """Replace what the focused box holds."""
        self.app.focused.value = text
        await self.settle()
        await self.press(*then)

    async def click(self, selector, **where):
        assert await self.pilot.click(self.find(selector), **where)
        await self.settle()

    async def choose(self, selector, value):
        self.find(selector).value = value
        await self.settle()

    async def page(self, name):
        tabs = self.app.pane.query_one(TabbedContent)
        assert await self.pilot.click(tabs.get_tab(f"{name}-tab"))
        await self.settle()

    def find(self, selector):
        is_in_dialog = len(self.app.screen_stack) > 1
        return (self.app.screen if is_in_dialog else self.app.pane).query(selector).first()

    @property
    def screen(self):
        return "\n".join(line.text for line in self.app.screen._compositor.render_strips())

    @property
    def complaints(self):
        return [notification.message for notification in self.app._notifications]


def explore(script, source="sample:credit", size=(160, 48), **options):
    async def run():
        async with Explorer(source, options).run_test(size=size) as pilot:
            await (user := User(pilot)).settle()
            await script(user)

    asyncio.run(run())


def exploring(*arguments, **options):
    """Run the decorated script at once."""
    return lambda script: explore(script, *arguments, **options)
