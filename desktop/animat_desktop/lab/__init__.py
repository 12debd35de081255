"""The laboratory: experiments on the two learners, and the reports that they end in."""
