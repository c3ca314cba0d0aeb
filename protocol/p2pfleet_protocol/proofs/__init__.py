"""Zero-knowledge proofs that a sealed fleet is legal, and that an answer is true of it.

Read `group`, `sealed` and `ring` for the one kind of proof, then `fleet` and `answer` for the two
statements that are made with it.
"""
