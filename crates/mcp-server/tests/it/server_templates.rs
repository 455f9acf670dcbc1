//! The templates of Django, Jinja, Rails and Laravel.

use serde_json::{Value, json};
use stylescope_testkit::Scratch;

use crate::applications::places;
use crate::binary::{run, serve};

fn color(project: &Scratch, at: &str) -> Value {
    serve(project, &[]).call("resolve_styles", json!({"at": at, "properties": ["color"]}))
}

/// The line that sets an element's colour for certain.
fn certain_source(project: &Scratch, at: &str) -> String {
    let answer = color(project, at);
    let property = &answer["properties"]["color"];
    assert!(property["doubt"].is_null() && property["conditional"].is_null(), "{answer}");
    places(&json!([property["winner"]["source"]])).remove(0)
}

fn django_with(files: &[(&str, &str)]) -> Scratch {
    let project = Scratch::of_fixture("servers/django");
    for (name, text) in files {
        project.write(name, text);
    }
    project
}

#[test]
fn a_link_to_compiled_css_leads_to_its_sass() {
    let project = django_with(&[("scss/site.scss", "$ink: navy;\nbody {\n  color: $ink;\n}")]);
    project.remove("static/site.css");
    assert_eq!(certain_source(&project, "templates/catalogue.html:7"), "scss/site.scss:3");
}

#[test]
fn a_block_that_is_replaced_takes_its_sheets_with_it() {
    let page = "{% extends 'base.html' %}{% block styles %}<style>p { color: teal }</style>{% endblock %}\n{% block sidebar %}<p>Hi</p>{% endblock %}";
    assert_eq!(
        certain_source(&django_with(&[("templates/bare.html", page)]), "templates/bare.html:2"),
        "templates/bare.html:1"
    );
}

#[test]
fn an_element_that_a_branch_leaves_open_is_a_doubt_on_what_follows() {
    let page = "{% extends 'base.html' %}{% block content %}{% if side %}<div class='sidebar'>{% endif %}\n<p>Hi</p>{% if side %}</div>{% endif %}{% endblock %}";
    let answer = color(&django_with(&[("templates/open.html", page)]), "templates/open.html:2");
    assert_eq!(answer["properties"]["color"]["conditional"][0]["value"], "#64748b", "{answer}");
}

#[test]
fn verbatim_markup_is_elements_and_a_comment_is_none() {
    let page = "{% extends 'base.html' %}{% block sidebar %}{% comment %}<main>{% if {% endcomment %}{% verbatim %}\n<p>{% if %}</p>{% endverbatim %}{% endblock %}";
    assert_eq!(
        certain_source(&django_with(&[("templates/sample.html", page)]), "templates/sample.html:2"),
        "static/site.css:4"
    );
}

#[test]
fn bad_input_is_named_with_its_line_and_the_rest_still_answer() {
    let within = |content: &str| {
        format!(
            "{{% extends 'base.html' %}}{{% block content %}}<p>Hi</p>\n{content}{{% endblock %}}"
        )
    };
    for (page, place, cause) in [
        (
            "\n{% extends 'gone.html' %}{% block content %}<p>Hi</p>{% endblock %}".to_owned(),
            "templates/bad.html:2",
            "`gone.html`",
        ),
        (within("{% include 'loop.html' %}"), "templates/loop.html:1", "no end"),
        (within("{% include 'gone.html' %}"), "templates/bad.html:2", "`gone.html`"),
        (within("{{ price "), "templates/bad.html:2", "never ends"),
    ] {
        let project = django_with(&[
            ("templates/bad.html", &page),
            ("templates/loop.html", "<b>{% include 'loop.html' %}</b>"),
        ]);
        let answer = run(&project, &["lint"]).json();
        let named = answer["diagnostics"]
            .as_array()
            .into_iter()
            .chain(answer["findings"].as_array())
            .flatten()
            .find(|it| it["message"].as_str().unwrap().contains(cause));
        assert_eq!(places(&json!([named.unwrap_or_else(|| panic!("{page}: {answer}"))])), [place]);
        assert_eq!(certain_source(&project, "templates/catalogue.html:7"), "static/site.css:1");
    }
}

#[test]
fn rails_takes_the_layout_of_the_controller_and_the_sheets_that_sprockets_requires() {
    let layout = |class| {
        format!(
            "<html><head><%= stylesheet_link_tag \"application\" %></head><body class=\"{class}\"><%= yield %><nav><%= yield :menu %></nav></body></html>"
        )
    };
    let project = Scratch::new(&[
        ("config/routes.rb", ""),
        (
            "app/controllers/posts_controller.rb",
            "class PostsController < ApplicationController\n  layout \"admin\"\nend",
        ),
        (
            "app/assets/stylesheets/application.css",
            "/*\n *= require_tree .\n */\n.admin nav a { color: teal }",
        ),
        (
            "app/assets/stylesheets/posts.css",
            ".admin .post { color: navy }\n.shop .post { color: red }",
        ),
        ("app/views/layouts/application.html.erb", &layout("shop")),
        ("app/views/layouts/admin.html.erb", &layout("admin")),
        (
            "app/views/posts/index.html.erb",
            "<%= render @posts %>\n<% content_for :menu do %><a href=\"<%= url_for(\"new\") %>\">New</a><% end %>",
        ),
        (
            "app/views/posts/_post.html.erb",
            "<p class=\"post <%= 'post--new' if post.new? %>\"><%= post.title %></p>",
        ),
    ]);
    assert_eq!(
        certain_source(&project, "app/views/posts/_post.html.erb:1"),
        "app/assets/stylesheets/posts.css:1"
    );
    assert_eq!(
        certain_source(&project, "app/views/posts/index.html.erb:2"),
        "app/assets/stylesheets/application.css:4"
    );
}

#[test]
fn blade_components_have_their_slots_and_the_classes_of_their_tags() {
    let project = Scratch::new(&[
        ("artisan", ""),
        (
            "resources/css/app.css",
            ".card.wide p { color: navy }\nheader h1 { color: teal }\n.late { color: red !important }",
        ),
        (
            "resources/views/components/layout.blade.php",
            "<html><head>@vite(['resources/css/app.css'])</head><body><header>{{ $title }}</header>{{ $slot }}</body></html>",
        ),
        (
            "resources/views/components/card.blade.php",
            "@props(['tone'])\n<div {{ $attributes->merge(['class' => 'card']) }}>{{ $slot }}</div>",
        ),
        (
            "resources/views/home.blade.php",
            "<x-layout>\n<x-slot:title><h1>Home</h1></x-slot>\n<x-card class=\"wide\"><p>Write to help@example.com</p></x-card>\n<b @class(['late' => $late])>Due</b>\n</x-layout>",
        ),
    ]);
    assert_eq!(
        certain_source(&project, "resources/views/home.blade.php:2"),
        "resources/css/app.css:2"
    );
    assert_eq!(
        certain_source(&project, "resources/views/home.blade.php:3"),
        "resources/css/app.css:1"
    );
    assert_eq!(
        color(&project, "resources/views/home.blade.php:4")["properties"]["color"]["conditional"]
            [0]["when"],
        "`$late`"
    );
}

#[test]
fn an_edit_to_a_base_restyles_the_templates_that_extend_it() {
    let project = django_with(&[]);
    let files = json!({"templates/base.html": project.read("templates/base.html").replace("class=\"content\"", "")});
    let check = serve(&project, &[]).call("check_styles", json!({"files": files}));
    assert_eq!(places(&check["restyled"]), ["templates/catalogue.html:7"], "{check}");
}

mod needs_python {
    mod needs_chromium {
        use stylescope_testkit::{Scratch, python};

        use crate::vouched::check_page;

        const BOOKS: &str = "{'books': [{'price': 4, 'is_out': True}]}";

        fn check(fixture: &str, package: &str, render: &str) {
            let project = Scratch::of_fixture(fixture);
            check_page(&project, "templates", 85, || {
                let rendered = python::with(package)
                    .args(["-c", render])
                    .current_dir(project.root())
                    .output()
                    .unwrap();
                assert!(rendered.status.success(), "{}", String::from_utf8_lossy(&rendered.stderr));
                project.write("page.html", rendered.stdout);
                "page.html"
            });
        }

        #[test]
        fn django() {
            let render = [
                "import django, django.conf, django.template.loader as loader",
                "engine = {'BACKEND': 'django.template.backends.django.DjangoTemplates', 'DIRS': ['templates']}",
                "django.conf.settings.configure(TEMPLATES=[engine], STATIC_URL='/static/')",
                "django.setup()",
                &format!(
                    "print(loader.render_to_string('catalogue.html', {BOOKS}).replace('\"/static/', '\"static/'))"
                ),
            ];
            check("servers/django", "Django==5.2.20", &render.join("\n"));
        }

        #[test]
        fn jinja() {
            let render = [
                "import jinja2",
                "engine = jinja2.Environment(loader=jinja2.FileSystemLoader('templates'))",
                "engine.globals['url_for'] = lambda folder, filename: f'{folder}/{filename}'",
                &format!("print(engine.get_template('catalogue.html').render({BOOKS}))"),
            ];
            check("servers/jinja", "Jinja2==3.1.6", &render.join("\n"));
        }
    }
}
