(** Restarts are a union bound. The pilot is independent of the other rows, so it may be taken as fixed. *)

Require Export PartialLaws.

Theorem restarts_holds : restarts.
Proof.
  intros Outcome law fails s δ partial positive%lt_0_INR each.
  replace δ with (INR s * (δ / INR s)) by (field; lra).
  revert each; generalize (δ / INR s); clear positive; intros ε each.
  induction s as [|s IH]; [rewrite part_never; [simpl; lra|intros o (i & ? & _); lia]|].
  eapply Rle_trans; [apply (part_union _ (fun o => exists i, (i < s)%nat /\ fails i o) (fails s))|].
  - intros o (i & ? & ?); destruct (Nat.eq_dec i s) as [->|]; [now right|left; exists i; split; [lia|easy]].
  - rewrite S_INR; specialize (IH ltac:(auto)); specialize (each s ltac:(lia)); lra.
Qed.

Lemma pooled_is_sound {Z} (D : Distribution Z) n ε method s :
  (forall i, is_sound_method D n ε (method i)) -> is_sound_method D n (INR s * ε) (pooled method s).
Proof.
  intro each; induction s as [|s [earlier_partial IH]]; split; cbn [pooled].
  - intro; apply certainly_is_partial.
  - unfold Pr; cbn [draw certainly]; apply mean_at_most; intro.
    rewrite indicator_false; [simpl; lra|now intros (? & ? & [] & _)].
  - intro train; apply draw_is_partial; [apply earlier_partial|intro].
    apply draw_is_partial; [apply each|intro; apply certainly_is_partial].
  - destruct (each s) as [last_partial last]; rewrite S_INR, Rmult_plus_distr_r, Rmult_1_l.
    eapply Rle_trans; [|apply (Rplus_le_compat _ _ _ _ IH last)].
    unfold Pr; cbn [draw certainly]; rewrite <- mean_add; apply mean_le; intro train.
    specialize (earlier_partial train); specialize (last_partial train).
    set (p := method s train (fun a => indicator (some_report_fails D a))).
    assert (0 <= p) by (apply (part_nonnegative (E:=method s train)); intro; apply indicator01).
    apply Rle_trans with (pooled method s train (fun a => indicator (some_report_fails D a) + p)).
    + apply (part_le (E:=pooled method s train)); intro earlier.
      eapply Rle_trans; [apply (part_union (E:=method s train) (fun a => some_report_fails D (earlier ++ a))
                                  (fun _ => some_report_fails D earlier) (some_report_fails D))|].
      * intros a (c & B & [inside|inside]%in_app_or & fails); [left|right]; now exists c, B.
      * apply Rplus_le_compat_r, (part_at_most (E:=method s train)); [apply indicator01|intro; lra].
    + rewrite (part_add (E:=pooled method s train)); apply Rplus_le_compat_l.
      apply (part_at_most (E:=pooled method s train)); [assumption|intro; lra].
Qed.

Theorem pooled_restarts_holds : pooled_restarts.
Proof.
  intros Z D n δ method s positive%lt_0_INR each.
  replace δ with (INR s * (δ / INR s)) by (field; lra).
  now apply pooled_is_sound.
Qed.

Theorem pilot_theorem_holds : pilot_theorem.
Proof.
  intros Z D k n δ method each; split.
  - intro rows; apply draw_is_partial; [apply law_is_partial, Ex_split|intro; apply each].
  - unfold Pr, with_pilot, draw; rewrite (exchangeable D (k + n) k n) by reflexivity.
    apply mean_at_most; intro pilot; apply (each pilot).
Qed.

Theorem restarts_instance_holds : restarts_instance.
Proof.
  split; [apply uniform_is_partial|].
  intros [|[|i]] ?; [| |lia]; unfold Pr, uniform; simpl.
  all: rewrite (indicator_true (_ = _) eq_refl), !indicator_false by lia; lra.
Qed.
