"""What is said of the certificate of a `CertifiedClassifier`."""

from microchoice.certificate.description import some_names
from microchoice.kinds.predictions.certificate import FixedCertificate, FixedDescription
from microchoice.render.text import count_of


class CandidatesDescription(FixedDescription):
    condition = "and the estimators were set up without them"
    how_it_was_counted = (
        "The data was split at random. Models were fitted on one part, and their errors were counted on the other. "
        "The one with the least bound was kept, and every bound is widened to pay for that choice."
    )
    fingerprint_covers = (
        "Here it covers the rows as the model was given them, so the order of the columns counts too."
    )
    verify_cannot_know = (
        "It cannot know which rows the model was fitted on, or recount a candidate that was not kept."
    )
    what_to_try = "Try stronger estimators, or gather more rows."

    def __init__(self, certificate: FixedCertificate) -> None:
        super().__init__(certificate)
        self.about_the_model = (
            "The certificate describes the model, and does not hold it. The guarantee is for this estimator as it was "
            f"fitted on {count_of(certificate.fitted_rows, 'row')}, and not for one fitted again on more: "
            f"{certificate.candidates[certificate.step]}"
        )

    def error_facts(self) -> list[tuple[str, str]]:
        [(name, counted)] = super().error_facts()
        return [(name, f"{counted} ({self.c.fitted_rows:,} others went to fitting)")]

    def model_facts(self) -> list[tuple[str, str]]:
        choice = ("Choice", f"the best of {len(self.c.candidates):,} candidates, which the bound pays for")
        return [*super().model_facts(), *([choice] if self.candidates() else [])]

    def data_facts(self, most: int) -> list[tuple[str, str]]:
        names = self.c.columns.names
        columns = [(count_of(len(names), "column"), some_names(names, most))] if self.c.columns.named else []
        return [*super().data_facts(most), *columns]

    def candidates(self) -> tuple[str, ...]:
        return self.c.candidates if len(self.c.candidates) > 1 else ()
