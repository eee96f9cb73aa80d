import pytest
from sklearn.tree import DecisionTreeClassifier

from engine.learn.experiments import Overfitting, noisy_disc
from engine.lesson.lesson import Lesson
from engine.lesson.study import Study


def rows(name):
    return Study(Lesson.of_example(name)).prepared.train


def test_noise_flips_that_share_of_the_labels():
    assert (noisy_disc(20_000, 0.3, 0).y != noisy_disc(20_000, 0, 0).y).mean() == pytest.approx(0.3, abs=0.01)


@pytest.mark.parametrize("noise", [0.0, 0.15, 0.3])
def test_the_full_tree_overfits_as_scikit_learns_does(noise):
    errors, data = Overfitting.at(noise), noisy_disc(3300, noise, 0)
    model = DecisionTreeClassifier(random_state=0).fit(data.values.T[:300], data.y[:300])
    assert errors.held_out[-1] == pytest.approx(1 - model.score(data.values.T[300:], data.y[300:]), abs=0.02)
    assert errors.training == sorted(errors.training, reverse=True)
    assert (errors.leaves[0], errors.training[-1]) == (1, 0)
    assert min(errors.held_out) > noise - 0.02
    assert (errors.held_out[-1] > min(errors.held_out) + 0.03) == (noise > 0)
