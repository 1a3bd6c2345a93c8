"""Signatures as a step of a scikit-learn pipeline."""

import os
from collections.abc import Iterator, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn import config_context
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.preprocessing import StandardScaler
from sklearn.utils.validation import check_is_fitted

from psev.app.cohorts.features import Features
from psev.app.storage.run import Run
from psev.app.workspace import Workspace
from psev.core.arrays import Floats
from psev.core.errors import QueryError


class SignatureTransformer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """From people to their signatures, z-scored as in the training set alone.

    `X` holds ids, or has two columns: the id and the index date. Then only events before that date, less `gap` days,
    count. A fitted transformer stays with the run that it was fitted on.

    >>> make_pipeline(SignatureTransformer("my-study", gap=90), LogisticRegression()).fit(frame[["id", "date"]], y)
    """

    def __init__(
        self, workspace: str | os.PathLike[str] | Workspace = ".", type: str | Sequence[str] = "Gene", gap: int = 0
    ) -> None:
        self.workspace = workspace
        self.type = type
        self.gap = gap

    def fit(self, X: Any, y: object = None) -> Self:
        self.workspace_ = self.workspace if isinstance(self.workspace, Workspace) else Workspace(self.workspace)
        self.run_ = self.workspace_.run.id
        self.n_features_in_ = pd.DataFrame(X).shape[1]
        self.scaler_ = StandardScaler()
        for batch in self._batches(X):
            self.scaler_.partial_fit(batch)
        return self

    def transform(self, X: Any) -> Floats:
        check_is_fitted(self, "scaler_")
        # Signatures are finite, and looking takes as long as scaling.
        with config_context(assume_finite=True):
            batches: list[Floats] = [self.scaler_.transform(batch, copy=False) for batch in self._batches(X)]
        return batches[0] if len(batches) == 1 else np.concatenate(batches)

    def get_feature_names_out(self, input_features: object = None) -> Any:
        return np.array(Features(self._run(), self.type, self.gap).ids, object)

    def _run(self) -> Run:
        current = self.workspace_.run
        return current if current.id == self.run_ else Run(current.layout, self.run_)

    def _batches(self, X: Any) -> Iterator[Floats]:
        run, frame = self._run(), pd.DataFrame(X)
        if frame.shape[1] not in (1, 2) or frame.empty:
            raise QueryError(f"X has the shape {frame.shape}.", "Give ids, or two columns: the id and the index date.")
        people = np.array([run.records.position.get(str(id).strip(), -1) for id in frame.iloc[:, 0]])
        _refuse(people < 0, "a person who has no records", "Leave such rows out, and keep ids as text or integers.")
        if frame.shape[1] != self.n_features_in_:
            raise QueryError("X has index dates in only one of fit and transform.", "Give them to both, or to neither.")
        days = _days(frame.iloc[:, 1].astype(str)) if frame.shape[1] == 2 else None
        return (batch.T for _, _, batch in Features(run, self.type, self.gap).batches(people, days))


def _days(texts: "pd.Series[str]") -> Floats:
    """The start of each local day. Stored times are in UTC or as written, so it is the earlier of the two readings."""
    days = pd.to_datetime(texts.str[:10], format="%Y-%m-%d", errors="coerce")
    _refuse(days.isna().to_numpy(), "no index date", "Give dates, or text such as 2014-07-23.")
    hours_east = texts.str.extract(r"\+(\d\d):?(\d\d)$").astype(float).fillna(0).to_numpy() @ [1, 1 / 60]
    start: Floats = (days - pd.Timestamp(0)).dt.days.to_numpy() - hours_east / 24
    return start


def _refuse(is_bad: Any, what: str, remedy: str) -> None:
    if is_bad.any():
        raise QueryError(f"Row {is_bad.argmax()} of X, counting from 0, has {what}.", remedy)
