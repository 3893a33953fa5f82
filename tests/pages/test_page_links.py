import re

from playwright.sync_api import expect

from errorscape import save_run, train

TABLE = {
    "name": "mine.csv",
    "mimeType": "text/csv",
    "buffer": "\n".join(
        ["a,b & c,kind,d", *(f"{i % 5},{i % 7},{'xy'[i % 2]},{i % 3}" for i in range(30))]
    ).encode(),
}


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def shared_link(page, holding):
    button(page, "Share").click()
    box = page.get_by_label("Link", exact=True)
    expect(box).to_have_value(re.compile(holding))
    link = box.input_value()
    page.keyboard.press("Escape")
    assert page.evaluate("localStorage['errorscape training token']") not in link
    return link


def test_an_mnist_link_holds_the_settings_and_not_the_run(server, new_page):
    lecturer, student = new_page(), new_page()
    lecturer.goto(f"{server.url}/mnist?v=1&model=mlp:8&epochs=5000&optimizer=gd:eta=0.07")
    lecturer.get_by_label("Activation").select_option("tanh")
    button(lecturer, "Start").click()
    expect(button(lecturer, "Pause")).to_be_visible()
    link = shared_link(lecturer, "activation=tanh")

    student.goto(link)
    expect(student.get_by_label("Activation")).to_have_value("tanh")
    expect(student.get_by_label("η step size, typed")).to_have_value("0.07")
    expect(student.locator(".run-bar .status")).to_contain_text("Press Start")
    student.get_by_label("Hidden layers").fill("8, x")
    assert shared_link(student, "mlp:8&") == link

    lecturer.goto(link.replace("tanh", "relu"))
    expect(lecturer.get_by_role("alert")).to_contain_text("under way")
    expect(lecturer.get_by_label("Activation")).to_have_value("tanh")
    button(lecturer, "Stop").click()


def test_a_table_comes_back_after_a_reload_but_not_through_its_link(server, new_page):
    lecturer, student = new_page(), new_page()
    lecturer.goto(f"{server.url}/small_networks?v=1&data=table&steps=20&optimizer=gd")
    lecturer.locator("input[type=file]").set_input_files(TABLE)
    lecturer.get_by_role("combobox", name="Target").select_option("kind")
    lecturer.get_by_text("Columns used as inputs").click()
    lecturer.get_by_label("b & c").uncheck()
    link = shared_link(lecturer, "ignore=b")
    assert lecturer.evaluate("sessionStorage['errorscape.small-networks.upload']") not in link

    lecturer.reload()
    expect(lecturer.locator(".upload > p")).to_contain_text("mine.csv: 30 rows")
    expect(lecturer.locator(".bar .status")).to_contain_text("2 → 8 → 1")

    student.goto(link)
    expect(student.locator(".bar .status")).to_have_text("Upload a table to begin.")
    student.locator("input[type=file]").set_input_files(TABLE)
    expect(student.get_by_role("combobox", name="Target")).to_have_value("kind")
    expect(student.locator(".bar .status")).to_contain_text("2 → 8 → 1")


def test_a_networks_link_holds_the_cut_for_ones_own_run(server, page, tmp_path):
    save_run(train("mlp:8", steps=20), file := tmp_path / "mine.run")
    page.goto(f"{server.url}/network?v=1&kind=random&seed=4&window=-1,1,-1,1")
    page.get_by_label("Saved run").set_input_files(file)
    expect(button(page, "Random plane")).to_have_attribute("aria-pressed", "true")
    assert shared_link(page, "window").endswith("?v=1&kind=random&seed=4&mode=contours&window=-1,1,-1,1")
    button(page, "New directions").click()
    expect(page).to_have_url(f"{server.url}/network?v=1&kind=random&seed=5&mode=contours")


def test_a_damaged_link_gives_the_defaults_and_each_page_keeps_its_own_settings(server, page):
    page.goto(f"{server.url}/mnist?v=1&seed=9&batch=many")
    expect(page.get_by_role("alert")).to_contain_text("This link is damaged")
    expect(page.get_by_label("Seed").first).to_have_value("0")
    button(page, "Dismiss").click()
    page.get_by_label("Activation").select_option("sigmoid")
    expect(page).to_have_url(re.compile("sigmoid"))

    page.get_by_role("link", name="Trained network").click()
    expect(page).to_have_url(f"{server.url}/network?v=1&kind=path&mode=contours")
    page.get_by_role("link", name="MNIST", exact=True).click()
    expect(page.get_by_label("Activation")).to_have_value("sigmoid")
