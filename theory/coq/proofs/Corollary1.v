(** Corollary 1. Given z, the alternatives are finite and fixed, so the finite bound gives the premise of
    Lemma 3. *)

Require Export Measure Lemma3.

Lemma split_pubs {Z C} (wrong : C -> Z -> bool) G z n n' : length z = (n + n')%nat -> is_wor_pub n n' G ->
  fixed_pubs (random_split z n) (split_bounds wrong G).
Proof.
  intros size level; split; [apply Ex_split|]; split; [apply finite_split|].
  intros c ε Hε.
  eapply Rle_trans; [|exact (level Z z (wrong c) ε size Hε)].
  apply Pr_le; [apply Ex_split|].
  now intros [train test] [_ below].
Qed.

Lemma split_pubs_fall {Z C} (wrong : C -> Z -> bool) G :
  is_monotone G -> falling_pubs (split_bounds wrong G).
Proof. intros monotone c [train test]; apply monotone. Qed.

Section GivenZ.
  Context {Z C Ω' : Type} (wrong : C -> Z -> bool) (L : MCA Z C Ω') (n n' : nat) (t : nat -> R) (G : Gap).
  Context (premises : mca_premises L n n' t G).

  Definition uniformly_given (z : list Z) : Choices C :=
    {| origin := c_o L; alternatives := M_z L z; q_c := fun c _ => 1 / INR (length (M_z L z c)); t_k := t |}.

  Lemma uniformly_is_proper z : proper_weights (uniformly_given z).
  Proof.
    repeat split; simpl.
    - intro; left; apply premises.
    - apply premises.
    - intros; apply Rmult_le_pos; [lra|apply inv_pos].
    - intro c; rewrite sum_const.
      destruct (Req_dec (INR (length (M_z L z c))) 0) as [->|]; [lra|right; now field].
  Qed.

  Lemma run_is_a_path z train ω' k : is_part_of n n' train z ->
    let A := uniformly_given z in
    exists path, In path (paths A k) /\ end_of A path = c_at L k train ω' /\
                 product_of_q A path = uniform_choices L z k train ω' /\ 0 < product_of_q A path.
  Proof.
    intros part A; induction k as [|k (path & member & ends & product & positive)].
    { exists []; simpl; repeat split; auto; lra. }
    pose proof (proj1 premises z train (c_at L k train ω') ω' part) as selected.
    exists (c_at L (S k) train ω' :: path); split; [apply longer_path; [easy|now rewrite ends]|].
    cbn [product_of_q]; rewrite ends; repeat split; [now rewrite product|].
    apply Rmult_lt_0_compat, Rdiv_lt_0_compat, lt_0_INR; [easy|lra|].
    destruct (M_z L z (c_at L k train ω')); [easy|simpl; lia].
  Qed.

  Lemma microchoice_gap_is_a_pub (coins : Law Ω') δ : IsLaw coins -> 0 < δ <= 1 ->
    each_is_a_pub wrong coins (mca_output L) n n' (microchoice_gap wrong L t G δ) δ.
  Proof.
    intros law Hδ z size.
    pose proof premises as (_ & t_positive & _ & level & monotone).
    eapply Rle_trans.
    2: exact (finite_bound_holds _ _ _ _ _ δ (split_pubs wrong G z n n' size level)
                (split_pubs_fall wrong G monotone) (uniformly_is_proper z) Hδ).
    apply (split_le_part z n n'); [easy|]; intros train test part.
    apply (mean_at_most (E:=coins)); intro ω'; apply indicator_le; intro below.
    set (k := steps_taken L train ω').
    destruct (run_is_a_path z train ω' k part) as (path & member & ends & product & positive).
    exists k, path; split; [easy|]; split.
    - apply Rmult_lt_0_compat; [apply Rmult_lt_0_compat; [apply t_positive|easy]|easy].
    - rewrite ends, product; exact below.
  Qed.
End GivenZ.

Theorem corollary_1_holds : corollary_1.
Proof.
  intros Z C Ω' wrong coins L n n' t G D δ law Hn' premises Hδ.
  apply lemma_3_holds; [easy..|].
  now apply microchoice_gap_is_a_pub.
Qed.
