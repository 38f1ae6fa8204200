(** Lemmas 1 and 2. There may be infinitely many classifiers, but there are finitely many outcomes. So pick
    one failing classifier for each outcome that has any, and take the union bound over those. *)

From Coq Require Import Classical.
Require Export ListSums Splitting S4_Lemmas.

Lemma finite_map {A B} (P : Law A) (h : A -> B) :
  finitely_supported P -> finitely_supported (fun f => P (fun a => f (h a))).
Proof.
  intros [outcomes H]; exists (map h outcomes); intros f g L.
  apply H; auto using in_map.
Qed.

Lemma finite_certainly {A} (a : A) : finitely_supported (certainly a).
Proof. exists [a]; intros f g H; apply H; now left. Qed.

Lemma finite_iid {Z} (D : Distribution Z) n : finitely_supported (iid D n).
Proof.
  induction n as [|n [rests IH]]; [apply finite_certainly|].
  exists (flat_map (fun x => map (cons x) rests) (support _ D)); intros f g H.
  apply sum_le; intros x Hx.
  apply Rmult_le_compat_r; [apply mass_nonnegative|].
  apply IH; intros rest Hrest.
  apply H, in_flat_map; eauto using in_map.
Qed.

Lemma finite_split {Z} (z : list Z) : forall n, finitely_supported (random_split z n).
Proof.
  induction z as [|x z IH]; intro n; [apply finite_certainly|].
  destruct (finite_map _ (fun s => (x :: fst s, snd s)) (IH (pred n))) as [joins Hjoins].
  destruct (finite_map _ (fun s => (fst s, x :: snd s)) (IH n)) as [stays Hstays].
  exists (joins ++ stays); intros f g H.
  cbn [random_split draw certainly with_chance].
  pose proof (a01 n (length z)).
  apply Rplus_le_compat; (apply Rmult_le_compat_l; [lra|]).
  - apply Hjoins; auto using in_or_app.
  - apply Hstays; auto using in_or_app.
Qed.

Theorem sampling_is_finite_holds : sampling_is_finite.
Proof. split; [apply finite_iid|apply finite_split]. Qed.

Lemma finitely_many_witnesses {Ω C} (bad : C -> Ω -> Prop) outcomes :
  exists set, NoDup set /\ forall ω, In ω outcomes -> (exists c, bad c ω) -> exists c, In c set /\ bad c ω.
Proof.
  induction outcomes as [|ω outcomes (set & distinct & IH)]; [exists []; split; [constructor|easy]|].
  destruct (classic (exists c, bad c ω /\ ~ In c set)) as [(c & Hc & new)|none].
  - exists (c :: set); split; [now constructor|].
    intros ω' [<-|old] some; [exists c; simpl; auto|].
    destruct (IH ω' old some) as (c' & ? & ?); exists c'; simpl; auto.
  - exists set; split; [easy|].
    intros ω' [<-|old]; [|now apply IH].
    intros [c Hc]; exists c; split; [|easy].
    apply NNPP; eauto.
Qed.

Lemma mass_at_most_1 {C} (μ : C -> R) c : sub_probability μ -> 0 <= μ c <= 1.
Proof.
  intros [positive total]; split; [easy|].
  specialize (total [c] (NoDup_cons c (@in_nil _ c) (NoDup_nil _))); simpl in total; lra.
Qed.

Theorem lemma_2_holds : lemma_2.
Proof.
  intros Ω C P B μ δ (law & [outcomes finite] & level) Hμ Hδ.
  set (bad c := falls_short B c (μ c * δ)).
  destruct (finitely_many_witnesses bad outcomes) as (set & distinct & covers).
  apply Rle_trans with (P (fun ω => sum set (fun c => indicator (bad c ω)))).
  { apply finite; intros ω Hω.
    destruct (classic (exists c, bad c ω)) as [some|none].
    - destruct (covers ω Hω some) as (c & member & Hc).
      apply Rle_trans with (indicator (bad c ω)); [now apply indicator_le|].
      apply (member_below_sum set (fun c => indicator (bad c ω))); [intro; apply indicator01|easy].
    - rewrite indicator_false by exact none.
      apply sum_pos; intro; apply indicator01. }
  rewrite mean_sum.
  apply Rle_trans with (sum set (fun c => δ * μ c)).
  - apply sum_le; intros c _.
    pose proof (mass_at_most_1 μ c Hμ).
    destruct (Rlt_dec 0 (μ c * δ)).
    + rewrite Rmult_comm; apply level; nra.
    + apply mean_at_most; intro ω.
      rewrite indicator_false; [nra|now intros []].
  - rewrite sum_mul.
    pose proof (proj2 Hμ set distinct); nra.
Qed.

Theorem lemma_1_holds : lemma_1.
Proof.
  intros Ω C P B μ c_L δ pubs Hμ Hδ.
  eapply Rle_trans; [|exact (lemma_2_holds Ω C P B μ δ pubs Hμ Hδ)].
  apply Pr_le; [apply pubs|eauto].
Qed.
