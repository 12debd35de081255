"""The algebra of the pose filter's covariance P, written out: loops cost the brick four times more.

P is a tuple of the upper triangle, row by row. An entry is named by two of x, y, h (heading),
b (turn bias), v (veer) and c (cone). A measure's slopes, H, are by x, y, heading and cone.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    Numbers = tuple[float, ...]

DIAGONAL = 0, 6, 11, 15, 18, 20
POSE_ENTRIES = DIAGONAL[3]  # The rows of x, y and heading come before this.


def variance(cov: "Numbers", slopes: "Numbers") -> float:
    """H P H'"""
    xx, xy, xh, _, _, xc, yy, yh, _, _, yc, hh, _, _, hc, _, _, _, _, _, cc = cov
    x, y, h, c = slopes
    return (
        x * (x * xx + 2.0 * (y * xy + h * xh + c * xc))
        + y * (y * yy + 2.0 * (h * yh + c * yc))
        + h * (h * hh + 2.0 * c * hc)
        + c * c * cc
    )


# fmt: off
def moved(cov: "Numbers", motion: "Numbers", noise: "Numbers") -> "Numbers":
    """F P F' + Q, for a run and then a turn. `noise` is the variance added to x, y and heading."""
    xx, xy, xh, xb, xv, xc, yy, yh, yb, yv, yc, hh, hb, hv, hc, bb, bv, bc, vv, vc, cc = cov
    east, south, turn, veer = motion
    if east or south:  # x -= south * h, and y += east * h
        new_xh, new_yh = xh - south * hh, yh + east * hh
        xx -= south * (xh + new_xh)
        xy += east * new_xh - south * yh
        yy += east * (yh + new_yh)
        xh, xb, xv, xc = new_xh, xb - south * hb, xv - south * hv, xc - south * hc
        yh, yb, yv, yc = new_yh, yb + east * hb, yv + east * hv, yc + east * hc
    new_hb = hb + turn * bb + veer * bv  # h += turn * b + veer * v
    new_hv = hv + turn * bv + veer * vv
    hh += turn * (hb + new_hb) + veer * (hv + new_hv)
    return (
        xx + noise[0], xy, xh + turn * xb + veer * xv, xb, xv, xc,
        yy + noise[1], yh + turn * yb + veer * yv, yb, yv, yc,
        hh + noise[2], new_hb, new_hv, hc + turn * bc + veer * vc,
        bb, bv, bc,
        vv, vc,
        cc,
    )


def measured(
    cov: "Numbers", slopes: "Numbers", noise: float
) -> "tuple[float, Numbers, Numbers]":
    """The surprise's variance S = H P H' + noise, the gains K = P H' / S, and P - K H P."""
    xx, xy, xh, xb, xv, xc, yy, yh, yb, yv, yc, hh, hb, hv, hc, bb, bv, bc, vv, vc, cc = cov
    by_x, by_y, by_h, by_c = slopes
    x = xx * by_x + xy * by_y + xh * by_h + xc * by_c
    y = xy * by_x + yy * by_y + yh * by_h + yc * by_c
    h = xh * by_x + yh * by_y + hh * by_h + hc * by_c
    b = xb * by_x + yb * by_y + hb * by_h + bc * by_c
    v = xv * by_x + yv * by_y + hv * by_h + vc * by_c
    c = xc * by_x + yc * by_y + hc * by_h + cc * by_c
    total = x * by_x + y * by_y + h * by_h + c * by_c + noise
    share = 1.0 / total
    gains = kx, ky, kh, kb, kv, kc = (
        x * share, y * share, h * share, b * share, v * share, c * share
    )
    return total, gains, (
        xx - kx * x, xy - kx * y, xh - kx * h, xb - kx * b, xv - kx * v, xc - kx * c,
        yy - ky * y, yh - ky * h, yb - ky * b, yv - ky * v, yc - ky * c,
        hh - kh * h, hb - kh * b, hv - kh * v, hc - kh * c,
        bb - kb * b, bv - kb * v, bc - kb * c,
        vv - kv * v, vc - kv * c,
        cc - kc * c,
    )
# fmt: on
