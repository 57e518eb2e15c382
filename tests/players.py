"""Using the app as a player does: by the words on its buttons."""

from pathlib import Path

PHONE = {
    "viewport": {"width": 390, "height": 760},
    "has_touch": True,
    "is_mobile": True,
    "user_agent": "Mozilla/5.0 (Linux; Android 14) Mobile",
}

_SETTLE = """async () => {
  for (let calm = 0; calm < 3; calm = document.body.ariaBusy === "true" ? 0 : calm + 1) {
    await new Promise(requestAnimationFrame);
  }
}"""


class Player:
    def __init__(self, page):
        self.page = page
        page.set_default_timeout(90_000)
        page.wait_for_selector("#systems button")

    def wait(self):
        self.page.evaluate(_SETTLE)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True).last

    def press(self, *names):
        for name in names:
            self.button(name).click()
            self.wait()

    def press_by_keyboard(self, *names):
        """Tabs on until each button has the focus, and presses Enter."""
        for name in names:
            button = self.button(name).element_handle()
            for _ in range(150):
                if button.evaluate("element => element === document.activeElement"):
                    break
                self.page.keyboard.press("Tab")
            else:
                raise AssertionError(f"Tab does not reach {name}")
            self.page.keyboard.press("Enter")
            self.wait()

    def give(self, *paths):
        self.page.set_input_files("#files", paths)
        self.wait()

    def type(self, label, text):
        field = self.page.locator(f'main:visible input[aria-label="{label}"]')
        if not field.is_visible():
            self.page.locator("main:visible summary").click()
        field.fill(str(text))
        field.press("Enter")
        self.wait()

    def add_place(self, label, name):
        self.page.get_by_label(f"{label}: add a place").select_option(name)
        self.wait()

    def download(self, *names):
        with self.page.expect_download() as waiting:
            self.press(*names)
        return waiting.value.suggested_filename, Path(waiting.value.path()).read_bytes()

    def text(self, selector="#answer .lead"):
        return self.page.locator(selector).inner_text()
