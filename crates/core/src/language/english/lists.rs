//! The names of the lists in `en.toml`, so that the compiler checks each use: `EN.timers.cancel` is `cancel` under
//! `[timers]`. A list that only one of the two files has fails every test.

macro_rules! word_lists {
    ($($section:ident { $($list:ident)* })*) => {
        #[derive(serde::Deserialize)]
        pub(crate) struct Lists {
            $(pub(crate) $section: $section::Section,)*
        }

        $(pub(crate) mod $section {
            #[derive(serde::Deserialize)]
            #[serde(deny_unknown_fields)]
            pub(crate) struct Section {
                $(pub(crate) $list: crate::language::english::Phrases,)*
            }
        })*
    };
}

word_lists! {
    politeness { openers closers thanks }
    common { articles and on_or_in list that and_or in_ the wait unless then less an coffee morning how out low
        still no cancel percent to on power light rather back whole room lower add by is know of off ones have been
        check also time home the_or_my at night half quarter midnight past weekend set music there }
    noun { no_names plurals in_names own rooms lights }
    announce { towards everywhere verbs message_links }
    applications { open close running noun which nouns are_there }
    choice { verbs before_level set_it_to links }
    clause { excess mild felt_here contented ensuring indefinite exclamations the_sound homeward pointing }
    command { alarm_modes chore_objects goes_on sets_off about_coffee morning_coffee }
    conditional { starts }
    control { yes no stop stop_ringing undo changes_of_mind stop_it before_undo agreed_actions plain_yes
        no_yes_if_asked }
    follow_up { padding every ordinals before_a_name }
    lists { pairs add add_links remove remove_links complete complete_links before_item what_to_buy shopping_list
        before_asked_item after_asked_item asks_for_all shopping }
    media { play transport before_title }
    misheard { household qualifiers spellings_of_off }
    own_volume { speak own little up down set }
    pause { dangling need_a_particle particles adding taking_back doubting qualifying new_sentence }
    question { openers starts wishes tags idle forgetting compares_warmth any either_state or_not whether
        afterthoughts }
    remark { reasons subjects occasions copulas bars open_ends links adverb_ending }
    segment { subjects chores only }
    sentence { joins denials editing_verbs checks_whether follow_ups give_me no_bare_question }
    spelling { predicates participle_endings front_door entries before_know switching particles shares on_or_off
        rhymes_with_light misheard_timer sets_timer before_timer timer_for second_halves one_word }
    tag { people_after_all gerunds }
    time { and_a_half morning evening times_of_day periods regularly weekdays day_words minus half_more extra
        roughly before_delay after_delay before_span hence until before_sun days before_weekday every after_every
        after_clock tomorrow tonight noon zero day_after_tomorrow }
    timers { timer start cancel add subtract status frame asking no_name delayed delayed_frame cancel_last
        pause_last resume_last how_long time_left subtract_links pause resume all asks_when delayed_verbs
        not_delayed all_delayed turning }
    topics { frame weather warmth calendar ahead the_weather today date what_is_today weather_frame future
        calendar_frame about_a_day }
}
