"""Certificates with a field changed as a forger would: wherever it is stored, and with a checksum to fit."""

from dataclasses import replace

from microchoice.certificate.checksum import with_checksum


def edited(certificate, **fields):
    """The guarantees follow the fields that repeat them."""
    c = replace(certificate, **fields)
    kept = c.trace[c.step] if 0 <= c.step < len(c.trace) else certificate.trace[0]
    errors = getattr(kept, "untouched_errors", c.train_errors)
    error = replace(c.guarantees[0], bound=c.risk_bound, log_inv_delta=kept.log_inv_delta, errors=errors)
    error = replace(error, rows=getattr(kept, "untouched_rows", c.n))
    counts = getattr(c, "untouched_class_counts", None) or c.class_counts
    classes = [
        replace(each, rows=count.rows, errors=count.errors, log_inv_delta=c.class_log_inv_delta, bound=bound)
        for each, count, bound in zip(c.guarantees[1:], counts, c.class_bounds or (), strict=False)
    ]
    return with_checksum(replace(c, guarantees=(error, *classes)))


def forged(certificate, step, bound):
    trace = list(certificate.trace)
    trace[step] = replace(trace[step], risk_bound=bound)
    headline = bound if step == certificate.step else certificate.risk_bound
    return edited(certificate, trace=tuple(trace), risk_bound=headline)
