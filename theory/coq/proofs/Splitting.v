(** A random split is a law, and splitting an IID sample at random gives two independent IID samples. *)

Require Export Median.

Lemma inv_pos k : 0 <= / INR k.
Proof.
  destruct k; [simpl; rewrite Rinv_0; lra|].
  left; apply Rinv_0_lt_compat, lt_0_INR; lia.
Qed.

Lemma cnt_len {X} (e : X -> bool) z : (errors e z <= length z)%nat.
Proof. induction z; simpl; [|destruct e]; lia. Qed.

Section Split.
  Context {X : Type}.

  Lemma a01 n k : 0 <= Rmin 1 (INR n / INR (S k)) <= 1.
  Proof.
    split; [|apply Rmin_l].
    apply Rmin_glb; [lra|].
    apply Rmult_le_pos; [apply pos_INR|apply inv_pos].
  Qed.

  Global Instance Ex_split (z : list X) : forall n, IsLaw (random_split z n).
  Proof.
    induction z as [|x z IH]; intro n; [apply (Ex_ret ([], []))|].
    apply (Ex_mix (fun f => random_split z (pred n) (fun s => f (x :: fst s, snd s)))
                  (fun f => random_split z n (fun s => f (fst s, x :: snd s)))).
    - apply a01.
    - apply (Ex_map _ (fun s => (x :: fst s, snd s))), IH.
    - apply (Ex_map _ (fun s => (fst s, x :: snd s))), IH.
  Qed.

  (** The two lists together hold the points of z. *)
  Definition parts (z tr gh : list X) := forall h, sum z h = sum tr h + sum gh h.

  Lemma split_le (z : list X) : forall n f g,
    (forall tr gh, parts z tr gh -> f (tr, gh) <= g (tr, gh)) -> random_split z n f <= random_split z n g.
  Proof.
    induction z as [|x z IH]; intros n f g H; [apply H; intro; simpl; lra|].
    cbn [random_split draw certainly with_chance].
    pose proof (a01 n (length z)).
    apply Rplus_le_compat; (apply Rmult_le_compat_l; [lra|]); apply IH.
    all: intros tr gh P; apply H; intro h; simpl; rewrite P; lra.
  Qed.

  (** The parts have the sizes that were asked for: a branch that would spoil them has the chance 0. *)
  Lemma split_le_sized (z : list X) : forall n n' f g, length z = (n + n')%nat ->
    (forall tr gh, parts z tr gh -> length tr = n -> length gh = n' -> f (tr, gh) <= g (tr, gh)) ->
    random_split z n f <= random_split z n g.
  Proof.
    induction z as [|x z IH]; intros n n' f g size H; simpl in size.
    { apply H; [intro; simpl; lra|simpl; lia..]. }
    cbn [random_split draw certainly with_chance].
    pose proof (a01 n (length z)).
    apply Rplus_le_compat.
    - destruct n; [unfold Rdiv; simpl (INR 0); rewrite Rmult_0_l, Rmin_right; lra|].
      apply Rmult_le_compat_l; [lra|].
      apply (IH n n'); [lia|].
      intros tr gh P ? ?; apply H; [intro h; simpl; rewrite P; lra|simpl; lia..].
    - destruct n'.
      { replace n with (S (length z)) by lia.
        unfold Rdiv; rewrite Rinv_r, Rmin_left by (lra || now apply not_0_INR); lra. }
      apply Rmult_le_compat_l; [lra|].
      apply (IH n n'); [lia|].
      intros tr gh P ? ?; apply H; [intro h; simpl; rewrite P; lra|simpl; lia..].
  Qed.

  (** By induction on N. The first point joins one part or the other, and either way the law is the same. *)
  Lemma exchangeable (D : Distribution X) N : forall n n' f, N = (n + n')%nat ->
    iid D N (fun z => random_split z n f) = iid D n (fun tr => iid D n' (fun gh => f (tr, gh))).
  Proof.
    induction N; intros n n' f HN; [destruct n, n'; try lia; reflexivity|].
    set (a := Rmin 1 (INR n / INR (S N))).
    assert (0 < INR (S N)) by (apply lt_0_INR; lia).
    set (A := one_point D (fun x => iid D N (fun z =>
                random_split z (pred n) (fun s => f (x :: fst s, snd s))))).
    set (B := one_point D (fun x => iid D N (fun z => random_split z n (fun s => f (fst s, x :: snd s))))).
    set (T := iid D n _).
    transitivity (a * A + (1 - a) * B).
    { unfold A, B.
      rewrite <- !(mean_mul (E:=one_point D)), <- (mean_add (E:=one_point D)).
      cbn [iid draw certainly]; apply mean_ext; intro x.
      rewrite <- !(mean_mul (E:=iid D N)), <- (mean_add (E:=iid D N)).
      apply iid_ext; intros z size.
      cbn [random_split draw certainly with_chance]; now rewrite size. }
    assert (HA : a = 0 \/ A = T).
    { destruct n; [left|right].
      - unfold a, Rdiv; simpl (INR 0); rewrite Rmult_0_l, Rmin_right; lra.
      - unfold A, T; cbn [iid pred draw certainly].
        apply mean_ext; intro x; apply (IHN n n'); lia. }
    assert (HB : a = 1 \/ B = T).
    { destruct n'; [left|right].
      - unfold a; replace n with (S N) by lia.
        apply Rmin_left; right; field; lra.
      - unfold B, T; cbn [iid draw certainly].
        rewrite (ED_swap D (iid D n)).
        apply mean_ext; intro x; apply (IHN n n'); lia. }
    destruct HA as [HA|HA], HB as [HB|HB]; try lra; rewrite HA, ?HB; lra.
  Qed.
End Split.
