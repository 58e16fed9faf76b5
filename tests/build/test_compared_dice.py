import fab


def test_a_word_and_its_plural_on_one_face_add_up():
    die = {"die": "d4", "labels": "Hit,2 Hits,Hit + 2 Hits,Miss"}
    assert fab.compare({"dice": [die]}).dice[0].values == (1, 2, 3, 0)
