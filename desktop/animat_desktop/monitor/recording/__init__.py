"""Recordings: MCAP files that any reader opens, and that we can also seek in at once.

Each run of each robot is cut into segments of about a minute. A private record opens a segment
with the whole mirror, and another closes it with a thinned copy of its messages. So any moment
is at most a minute's reading away, and a day's plot needs only the closing records.
"""
