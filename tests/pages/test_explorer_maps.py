import re

from playwright.sync_api import expect

CANVAS = "(canvas) => canvas.toDataURL()"


def changes(page, canvas, act):
    before = canvas.evaluate(CANVAS)
    act()
    page.wait_for_function(
        "([canvas, before]) => canvas.toDataURL() !== before", arg=[canvas.element_handle(), before]
    )


def test_dragging_on_the_settings_map_moves_the_sliders_and_the_path(explorer):
    page = explorer("surface=valley&optimizer=momentum:eta=0.001,gamma=0.1&panel=map")
    expect(page.locator(".settings-map .key")).to_contain_text(re.compile(r"\d+ to \d+ steps"))
    box = page.locator(".settings-map .area").bounding_box()
    page.mouse.move(box["x"] + 0.5 * box["width"], box["y"] + 0.25 * box["height"])
    page.mouse.down()
    expect(page.get_by_role("textbox", name="γ momentum")).to_have_value(re.compile(r"0\.7[45]"))
    page.mouse.move(box["x"] + 0.99 * box["width"], box["y"] + 0.9 * box["height"])
    expect(page.locator(".verdict")).to_contain_text("Diverged")


def test_a_rule_with_one_setting_gets_a_curve(explorer):
    page = explorer("surface=bowl&optimizer=gd&panel=map")
    expect(page.locator(".settings-map .ytitle")).to_have_text("steps to converge")


def test_two_basin_maps_stand_side_by_side_and_follow_the_sliders(explorer):
    page = explorer("surface=local-minima&optimizer=gd&optimizer=momentum&mode=basins")
    page.get_by_label("Second basin map").select_option("1")
    share = r"\d+% reach a global minimum"
    expect(page.locator(".basins figcaption")).to_have_text(
        [re.compile(f"Gradient descent: {share}"), re.compile(f"Momentum: {share}")]
    )
    page.get_by_role("textbox", name="η step size").fill("100")
    page.keyboard.press("Enter")
    expect(page.locator(".basins figcaption").first).to_contain_text(": 0% reach")


def test_tune_turns_a_crawl_into_a_win(explorer):
    page = explorer("surface=valley&optimizer=momentum:eta=0.0001,gamma=0.1")
    expect(page.locator(".verdict")).to_contain_text("Still moving")
    page.get_by_role("button", name="Tune").click()
    expect(page.locator(".verdict")).to_have_text(re.compile(r"Converged .* in \d\d steps"))


def test_weight_noise_melts_the_local_minima(explorer):
    page = explorer("surface=local-minima&optimizer=gd")
    expect(page.locator(".stage .key")).to_contain_text("local")
    page.get_by_text("Noise, many starts and more").click()
    page.get_by_role("slider", name="σ weight noise").fill("0.8")
    expect(page.locator(".stage .key")).to_contain_text("blurred by σ = 0.8")
    expect(page.locator(".stage .key")).not_to_contain_text("local")


def test_homotopy_deforms_the_ground_as_it_plays(explorer):
    page = explorer("surface=rastrigin&optimizer=homotopy&steps=200&step=0")
    expect(page.locator(".stage .key")).to_contain_text("bowl")
    ground = page.locator(".stage .area canvas").first
    changes(page, ground, lambda: page.get_by_role("slider", name="Step shown").fill("100"))


def test_a_budget_and_a_seed_govern_a_global_search_and_its_success_chart(explorer):
    page = explorer("surface=rastrigin&optimizer=monte-carlo&steps=50")
    page.get_by_label("Limit the race by").select_option("budget")
    expect(page.locator(".verdict")).to_contain_text("2,000 evaluations")
    samples = page.locator(".stage .area canvas").nth(1)
    changes(page, samples, page.get_by_role("button", name="Next seed").click)
    expect(page).to_have_url(re.compile("budget=2000.*seed=1"))
    page.get_by_role("button", name="Success").click()
    expect(page.locator(".comparison")).to_contain_text("40 seeds")
