import numpy as np

from psev.app.models.candidates.questions import Question
from psev.engine.evaluation.folds import Recovery


def test_the_served_graph_ranker_reaches_twice_the_paper(nhds):
    """The paper's folds with the edges deleted are 2.4 among linked genes and 4.5 among all."""
    run = nhds.run
    questions = [Question.of(run, id) for id in run.graph.ids[run.graph.span("Disease")]]
    linked = np.any([each.condition.genes for each in questions if each.genes], axis=0)
    asked = [each for each in questions if each.genes and each.node in run.psevs.row_of]
    truth = np.array([each.condition.genes > 0 for each in asked])
    scores = np.array([each.scores("graph").total for each in asked])
    for among, target in ((linked, 4.8), (slice(None), 9.0)):
        recovery = Recovery(truth[:, among])
        assert recovery.hits(scores[:, among]).fold > max(target, 1.4 * recovery.wrong_hits(scores[:, among]).fold)


def test_an_icd_code_without_a_node_is_answered_however_it_is_written(nhds):
    result = nhds.candidates("V5861")
    assert result == nhds.candidates("ICD9CM:V58.61")
    assert (result.query.type, result.query.name) == ("Code", "Long-term (current) use of anticoagulants")
    assert {"coronary artery disease", "hypertension"} <= {each.name for each in result.query.like}
