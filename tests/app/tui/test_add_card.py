from tests.pilot import running


async def test_a_quick_card_joins_todays_new_cards(collection, loader):
    async with running(collection, loader) as learner:
        await learner.press("a", "ctrl+s")
        await learner.sees("needs both")
        await learner.type("Answer: or :::?")
        await learner.press("tab")
        await learner.type(":::\nWhy: not")
        await learner.press("ctrl+s", "escape")
        await learner.sees("1 new", "My cards")
        await learner.press("enter", "space")
        await learner.sees("Answer: or :::?", "::: Why: not")
