"""Opening a report in a real browser, and reading it."""

from contextlib import contextmanager

from imitation_ros.runs.summary_text import closing_lines

LAPTOP, PHONE = (1280, 720), (390, 844)


PICTURES = "[...document.querySelectorAll('.scene')].map((scene) => scene.toDataURL())"


@contextmanager
def opened(browser, report, size=LAPTOP, **options):
    """The page. On leaving, it must have raised no error and asked for nothing but itself."""
    context = browser.new_context(offline=True, viewport={"width": size[0], "height": size[1]}, **options)
    page, troubles = context.new_page(), []
    page.set_default_timeout(90_000)
    page.on("pageerror", troubles.append)
    page.on("console", lambda message: "GL Driver" in message.text or troubles.append(message.text))
    page.on("request", lambda r: r.url.startswith(("data:", report.as_uri())) or troubles.append(r.url))
    page.goto(report.as_uri())
    yield page
    context.close()
    assert not troubles


def scrub(page, tick):
    page.locator("#scrub").fill(str(tick))


def texts(page, selector):
    return page.locator(selector).all_inner_texts()


def assert_first_screen(page, run, *words):
    """The four answers are in sight at both sizes, and the command is the terminal's."""
    for width, height in (LAPTOP, PHONE):
        page.set_viewport_size({"width": width, "height": height})
        verdict = page.locator("#verdict").bounding_box()
        assert verdict["y"] + verdict["height"] < height and verdict["x"] + verdict["width"] <= width
    assert page.locator(".answer:visible").count() == 4
    assert f"  {page.inner_text('#next')}" in closing_lines(run)
    text = page.inner_text("#verdict")
    assert [word for word in words if word not in text] == []
