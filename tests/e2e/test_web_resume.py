"""Who a tab is, and how it gets back into its game."""
import pytest
from browser import PHONE
from harness import wait_until

pytest_plugins = ["browser"]


def invite(tab):
    tab.press("Play a friend")
    tab.see("Invite a friend", "h1")
    return tab.room


def test_two_tabs_play_each_other_and_each_resumes_as_itself(server, new_tab):
    host = new_tab(server)
    room = invite(host)
    guest = host.duplicate()
    host.move("A5")
    guest.move("a1")
    names = host.name, guest.name
    assert names[0] != names[1]

    host.reload()
    host.move("B2")
    guest.close()
    host.see("Away", ".far")
    reopened = new_tab(server)
    assert (host.name, reopened.name, reopened.room) == (*names, room)
    reopened.move("b8")
    host.see("b8", ".moves")


def test_a_game_outlives_a_killed_server(server, new_tab):
    tab = new_tab(server)
    bob = server.hello("bob")
    bob.call("join", room=invite(tab))
    tab.move("A5")
    bob.wait_for("turn", ply=1)
    server.kill()
    tab.see("No connection", "#connection")
    server.start()
    bob = server.hello("bob", token=bob.token)
    bob.call("move", move="a1")
    tab.see("a1", ".moves")
    tab.move("B2")
    assert bob.wait_for("state", ply=3)["last"] == "B2"
    assert tab.texts("#connection") == [""]


@pytest.mark.parametrize("room_survives", [True, False])
def test_a_result_lost_with_the_link_is_shown(server, proxy, new_tab, room_survives):
    tab, bob = new_tab(proxy), server.hello("bob")
    bob.call("join", room=invite(tab))
    tab.see("", ".cell.open")
    name = tab.name
    proxy.silence()
    bob.call("resign")
    if not room_survives:
        server.restart()
    proxy.cut()
    tab.see("bob resigned.")
    assert tab.texts("h1")[0] in ("You win!", f"\u2068{name}\u2069 wins")


def sleep_through_the_grace_period(tab, proxy, onlooker):
    tab.cdp("Page.setWebLifecycleState", state="frozen")
    proxy.cut()
    wait_until(lambda: onlooker.call("list")["total"] == 0, "the room to end")
    tab.cdp("Page.setWebLifecycleState", state="active")


def test_a_host_who_slept_gets_the_same_code_again(new_server, new_proxy, new_tab):
    server = new_server("--grace", "0.2")
    proxy, onlooker = new_proxy(server), server.hello()
    host = new_tab(proxy, size=PHONE)
    room = invite(host)
    sleep_through_the_grace_period(host, proxy, onlooker)
    wait_until(lambda: onlooker.call("list")["total"] == 1, "the room to open again")
    host.see(room, ".code")
    onlooker.call("join", room=room)
    host.see("Your move", "h1")


def test_a_host_who_changes_name_keeps_the_invitation(server, new_tab):
    bob = server.hello("bob")
    tab = new_tab(server)
    room = invite(tab)
    tab.tap("#account")
    tab.sign_in("bob")
    tab.see("taken", ".problem")
    tab.sign_in("ann")
    wait_until(lambda: [each["players"] for each in bob.call("list")["rooms"]] == [["ann", None]])
    bob.call("join", room=room)
    tab.see("Your move", "h1")


def test_a_friend_who_comes_too_early_is_let_in(server, new_tab):
    tab = new_tab(server, "?room=later")
    tab.see("Room LATER is not open", "h1")
    server.hello("ann").call("create", room="Later")
    tab.see("ann to move", "h1")


def test_a_game_against_the_computer_carries_on_after_a_long_sleep(new_server, new_tab):
    server = new_server("--grace", "0.2")
    tab = new_tab(server)
    tab.press("Play the computer")
    tab.move("A5")
    tab.see("", ".moves li:nth-child(2)")
    address = tab.run("return location.href")
    tab.visit("about:blank")
    onlooker = server.hello()
    wait_until(lambda: onlooker.call("list")["total"] == 0, "the game to be abandoned")

    tab.visit(address)
    tab.see("You stayed away too long.")
    tab.press("Carry on")
    tab.see("Your move", "h1")
    assert len(tab.texts(".piece")) == 2


def test_naming_registering_and_being_taken_over(server, new_tab):
    server.hello("bob")
    tab = new_tab(server)
    tab.tap("#account")
    tab.sign_in("Bob")
    tab.see("Bob", ".problem")
    tab.sign_in("Åsa")
    tab.see("Åsa", "#account")
    tab.tap("#account")
    tab.press("Register this name")
    tab.press("Show my token")
    token = tab.run("return document.querySelector('[aria-label=Token]').value")

    elsewhere = server.connect()
    assert elsewhere.hello("Åsa", token=token)["registered"]
    tab.press("Continue here")
    elsewhere.wait_for("error", code="replaced")
