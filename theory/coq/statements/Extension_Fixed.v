(** Beyond the paper: a fixed classifier, and the best of k candidates (docs/proofs/fixed-proofs.md). *)

Require Export Extension_Untouched.

(** [G n] is an IID PUB for n rows. *)
Definition iid_pubs (G : nat -> Gap) : Prop := forall n, (1 <= n)%nat -> is_iid_pub n (G n).

(** B(m, n, ε) for a classifier's m errors on the n counted rows. It is the formula of method untouched:
    min(1, m/n + G), or 1 with no row or no level. If it is not below a rate, nor is any greater bound. *)
Definition counted_bound {Z} (G : nat -> Gap) (wrong : Z -> bool) (counted : list Z) (ε : R) : R :=
  untouched_bound G (length counted) (errors wrong counted) ε.

(** The level ε = exp(−L) is δ, or less if L is rounded up. *)
Definition fixed_classifier : Prop :=
  forall Z (D : Distribution Z) (wrong : Z -> bool) G n ε δ, iid_pubs G -> 0 <= ε <= δ -> δ <= 1 ->
    Pr (iid D n) (fun counted => counted_bound G wrong counted ε < risk D wrong) <= δ.

(** Of f + n rows, a random f are the fitting part, and the others are counted. *)
Definition fitting_and_counted {Z} (D : Distribution Z) (f n : nat) : Law (list Z * list Z) :=
  rows <~ iid D (f + n) ;; random_split rows f.

(** [fit fitting i] is candidate i, for i = 0, …, k − 1. It is any function of the fitting part: a fit that
    makes random draws of its own is one for each value of those. The level ε is δ/k or less. *)
Definition candidates : Prop :=
  forall Z (D : Distribution Z) (fit : list Z -> nat -> Z -> bool) G (k f n : nat) ε δ,
    iid_pubs G -> 0 <= δ <= 1 -> 0 <= ε <= δ / INR k ->
    Pr (fitting_and_counted D f n) (fun '(fitting, counted) =>
         exists i, (i < k)%nat /\ counted_bound G (fit fitting i) counted ε < risk D (fit fitting i)) <= δ.

(** An instance, with G_IID, δ = 1/20 and two candidates. With no error on 100 rows, the bound is below 1/5. *)
Definition candidates_instance : Prop :=
  iid_pubs G_IID /\ counted_bound G_IID negb (repeat true 100) (1 / 20 / INR 2) < 1 / 5.
Definition fixed_classifier_instance : Prop := candidates_instance.
