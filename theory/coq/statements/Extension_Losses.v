(** Beyond the paper: bounds on the mean of a loss, and at any stopping time (docs/proofs/losses.md).

    [loss x] is the loss of the point x, so [one_point D loss] is its true mean. [firstn n z] is the first n of z. *)

Require Export Extension_Classes.

Definition is_loss {Z} (loss : Z -> R) : Prop := forall x, 0 <= loss x <= 1.

Fixpoint product {A} (l : list A) (f : A -> R) : R :=
  match l with [] => 1 | a :: l => f a * product l f end.
Definition sample_mean (xs : list R) : R := sum xs (fun x => x) / INR (length xs).
Definition sample_variance (xs : list R) : R :=
  sum xs (fun x => (x - sample_mean xs) ^ 2) / (INR (length xs) - 1).

(** * The kinds of PUB

    [B xs δ] is the bound on the mean after the losses xs, at the level δ. *)
Definition is_loss_pub (n : nat) (B : list R -> R -> R) : Prop :=
  forall Z (D : Distribution Z) loss δ, is_loss loss -> 0 < δ <= 1 ->
    Pr (iid D n) (fun z => B (map loss z) δ < one_point D loss) <= δ.

(** At any time, up to any horizon N: for errors, and for losses. *)
Definition is_anytime_pub (G : nat -> Gap) : Prop :=
  forall Z (D : Distribution Z) wrong N δ, 0 < δ <= 1 ->
    Pr (iid D N) (fun z => exists n, (n <= N)%nat /\ counted_bound G wrong (firstn n z) δ < risk D wrong) <= δ.

Definition is_anytime_loss_pub (B : list R -> R -> R) : Prop :=
  forall Z (D : Distribution Z) loss N δ, is_loss loss -> 0 < δ <= 1 ->
    Pr (iid D N) (fun z => exists n, (1 <= n <= N)%nat /\ B (map loss (firstn n z)) δ < one_point D loss) <= δ.

(** To be one is not trivial: the variance is no bound on the mean. *)
Definition variance_is_no_pub : Prop :=
  ~ is_loss_pub 1 (fun xs _ => sample_variance xs) /\ ~ is_anytime_loss_pub (fun xs _ => sample_variance xs).

(** * `hoeffding` and `kl` *)
Definition loss_hoeffding : Prop :=
  forall n, (0 < n)%nat -> is_loss_pub n (fun xs δ => sample_mean xs + G_IID n O δ).

(** Here and below the bound [B z] is any function of the sample. The code's passes the test, or is 1. *)
Definition loss_kl : Prop :=
  forall Z (D : Distribution Z) loss (B : list Z -> R) n δ, is_loss loss -> (0 < n)%nat -> 0 < δ <= 1 ->
    Pr (iid D n) (fun z => let r := sample_mean (map loss z) in
      B z < one_point D loss /\ r <= B z /\ ln (1 / δ) <= INR n * kl r (B z)) <= δ.

(** * `maurer-pontil` *)
Definition pub_maurer_pontil : Prop :=
  forall n, (2 <= n)%nat -> is_loss_pub n (fun xs δ =>
    sample_mean xs + (sqrt (2 * sample_variance xs * ln (2 / δ) / INR n) + 7 * ln (2 / δ) / (3 * (INR n - 1)))).

(** * Betting: K stakes, each with a weight *)
Definition are_bets (K : nat) (weight stake : nat -> R) : Prop :=
  (forall k, 0 <= weight k) /\ sum_below K weight <= 1 /\ (forall k, 0 <= stake k <= 1).

Definition wealth (K : nat) (weight stake : nat -> R) (xs : list R) (p : R) : R :=
  sum_below K (fun k => weight k * product xs (fun x => 1 - stake k + stake k * (1 - x) / (1 - p))).

(** The bets are chosen after n, so they may depend on it. *)
Definition pub_betting : Prop :=
  forall Z (D : Distribution Z) loss (B : list Z -> R) n K weight stake δ,
    is_loss loss -> are_bets K weight stake -> 0 < δ ->
    Pr (iid D n) (fun z => B z < one_point D loss /\ 1 / δ <= wealth K weight stake (map loss z) (B z)) <= δ.

(** Ville's inequality: one set of bets serves at every n. *)
Definition pub_anytime_betting : Prop :=
  forall Z (D : Distribution Z) loss (B : list Z -> R) N K weight stake δ,
    is_loss loss -> are_bets K weight stake -> 0 < δ ->
    Pr (iid D N) (fun z => exists n, (1 <= n <= N)%nat /\ let seen := firstn n z in
      B seen < one_point D loss /\ 1 / δ <= wealth K weight stake (map loss seen) (B seen)) <= δ.

(** * Lemma 2 over the looks *)
Definition pub_anytime_binomial : Prop :=
  forall Z (D : Distribution Z) wrong G N δ, iid_pubs G -> 0 <= δ <= 1 ->
    Pr (iid D N) (fun z => exists n, (n <= N)%nat /\
      counted_bound G wrong (firstn n z) (δ / (INR n * (INR n + 1))) < risk D wrong) <= δ.

(** * A cost, an excess, or a group's mean

    The classifier c has the share μ(c) of each part δ, and the quantity has so many parts. Its [value] on a row or
    a group is scaled from the range a to b, and may be rounded up. *)
Definition loss_share : Prop :=
  forall Z Classifier (D : Distribution Z) (value loss : Classifier -> Z -> R) B μ n a b parts δ,
    is_loss_pub n B -> (forall c, is_loss (loss c)) -> a <= b -> (forall c x, value c x <= a + (b - a) * loss c x) ->
    sub_probability μ -> 0 < parts * δ <= 1 ->
    Pr (iid D n) (fun z => exists c, 0 < μ c /\
      a + (b - a) * B (map (loss c) z) (μ c * (parts * δ)) < one_point D (value c)) <= parts * δ.
