"""Fit the trees to what a blend of the other models gets wrong, and search their settings."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import xgboost

from cogdebias.serving.detector.arrays import Array

Settings = dict[str, Any]
_FIRST_TRY: Settings = {"max_depth": 3, "rounds": 50, "eta": 0.05, "colsample_bytree": 0.3, "min_child_weight": 5.0}


@dataclass(frozen=True)
class Residuals:
    """Sentences that none of the other models was fitted to."""

    features: Array
    labels: Array
    blend: Array  # the log-odds that the trees add to
    weights: Array
    folds: Array

    def fit(self, settings: Settings, seed: int, rows: Array | slice = slice(None)) -> xgboost.Booster:
        parameters = {name: value for name, value in settings.items() if name != "rounds"}
        # A base score of a half is no log-odds, so the trees' margin is their correction alone.
        parameters |= {"objective": "binary:logistic", "max_bin": 64, "subsample": 0.7, "base_score": 0.5, "seed": seed}
        data = xgboost.QuantileDMatrix(
            self.features[rows], self.labels[rows], weight=self.weights[rows], base_margin=self.blend[rows], max_bin=64
        )
        return xgboost.train(parameters, data, settings["rounds"])

    def corrections(self, settings: Settings, seed: int) -> Array:
        """Each sentence's, from trees that did not see its firm."""
        margins = np.zeros(self.blend.shape)
        for fold in np.unique(self.folds):
            if not (is_out := self.folds == fold).all():
                trees = self.fit(settings, seed, ~is_out)
                margins[is_out] = trees.inplace_predict(self.features[is_out], predict_type="margin")
        return margins

    def search(self, trials: int, seed: int) -> Settings:
        """Bayesian search (TPE) for the least cross-validated log loss."""
        if trials < 2 or len(np.unique(self.folds)) < 2:
            return _FIRST_TRY
        import optuna

        def loss(trial: optuna.Trial) -> float:
            settings = {
                "max_depth": trial.suggest_int("max_depth", 1, 6),
                "rounds": trial.suggest_int("rounds", 25, 100, step=25),
                "eta": trial.suggest_float("eta", 0.02, 0.15, log=True),
                "colsample_bytree": trial.suggest_float("colsample_bytree", 0.05, 0.6, log=True),
                "min_child_weight": trial.suggest_float("min_child_weight", 1, 40, log=True),
            }
            log_odds = self.blend + self.corrections(settings, seed)
            return float((np.logaddexp(0, log_odds) - self.labels * log_odds).sum(axis=1) @ self.weights)

        optuna.logging.set_verbosity(optuna.logging.WARNING)
        sampler = optuna.samplers.TPESampler(n_startup_trials=4, seed=seed)
        study = optuna.create_study(direction="minimize", sampler=sampler)
        study.enqueue_trial(_FIRST_TRY)
        study.optimize(loss, n_trials=trials)
        return study.best_params
