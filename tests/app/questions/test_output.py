from tests.support import div, fence


def test_predicted_output_is_compared_line_by_line(ask):
    question = ask(div(".predict #p", "Q", fence("python shown", "print('A', 1)\nprint(2)")))
    texts = ["A   1 \n2\n\n", "a 1\n2", "A 1 2", "A1\n2"]
    assert [question.grade(text).correct for text in texts] == [True, False, False, False]
