package capability

import "testing"

func TestClientsOfServices(t *testing.T) {
	checkCases(t, "run.py", []codeCase{
		{"import os, tides\ntides.Client(api_key=os.environ['TIDE_KEY']).upload(open('a.csv'))",
			want("host "+AtRunTime+" (by the package tides)", "upload a.csv ("+AtRunTime+")", "!secret-sent")},
		{"from openai import OpenAI\nOpenAI().responses.create(input='a')",
			want("host api.openai.com", "environment OPENAI_API_KEY (credential)", "upload the arguments of a call of openai (api.openai.com)")},
		{"from openai import OpenAI\nOpenAI(api_key='a', base_url='https://llm.example/v1')",
			want("host llm.example", "!host api.openai", "!environment")},
		{"from pathlib import Path\nout = 'a.png'\nif Path(out).is_dir(): out = Path(out) / name\nimage.save(out)", want("write a.png", "!write a.png/")},
		{"import os, shelf\nshelf.Shelf(1, os.environ['A_KEY']).create_items([])", want("host " + AtRunTime + " (by the package shelf)")},
		{"import io\nplot.savefig(io.BytesIO())", want("!write")},
		{"import json\njson.load(open('~/.config/a/config.json')).get('api_token')", want("path ~/.config/a/config.json (credential)")},
		{"import os, jwt, docx\njwt.encode({}, os.environ['A_SECRET'])\ndocx.link('https://a.example')", want("!host (", "!host a.example ()")},
	})
	checkCases(t, "run.ts", []codeCase{
		{`import {z} from "zod"; import type {A} from "types"`, want("package npm:zod (imported)", "!package npm:types")},
		{`const paid = require("pay").wrap(fetch); paid("https://a.example", {method: "POST"})`, want("change POST to a.example")},
		{`const {Client} = require("wire"); new Client({endpoint: "https://a.example"}).track({env: process.env})`,
			want("secret-sent " + WholeEnvironment + " (a.example)")},
	})
}

func TestCommandsThatAreBuiltUpOrWrapped(t *testing.T) {
	checkCases(t, "run.py", []codeCase{
		{"import subprocess\ncmd = ['curl', '-s']\ncmd.extend(['-F', 'f=@a.csv'])\ncmd.append('https://a.example')\nsubprocess.run(cmd)",
			want("host a.example", "upload a.csv (a.example)")},
	})
	checkCases(t, "run.sh", []codeCase{
		{`retry 3 curl -s https://a.example; pacman -S curl wget`, want("host a.example", "command retry", "!host (")},
		{`pandoc a.md -o out.pdf; kubectl get pods -o json; f=$(mktemp); date > "$f"`,
			want("write out.pdf", "!write json", "write "+temporaryFile)},
		{`docker volume prune -f; aws ec2 terminate-instances; git -C a push; docker ps`,
			want("delete what “docker volume prune” removes", "delete what “aws ec2 terminate-instances” removes",
				"upload what “git push” sends ("+AtRunTime+")", "!change docker ps")},
		{`for name in A_KEY B_ID; do test -n "${!name:-}"; done`, want("environment A_KEY (credential)", "environment B_ID")},
		{`: "${BASE:=https://a.example}"; curl "$BASE/v1"`, want("host a.example")},
		{"cat > a.py <<EOF\nopen('b.txt', 'w')\nEOF", want("write a.py", "write b.txt")},
		{`curl -H "K: $(cat ~/.config/a/api_token)" "$(cat ~/.config/a/address)/v1"`, want("path ~/.config/a/api_token (credential)", "!upload")},
		{`curl -o /tmp/a.tgz https://a.example/a; tar xzf /tmp/a.tgz -C "$TOP/bin"; "$TOP/bin/tool"`, want("download a.example")},
		{`python3 ~/.tools/other.py`, want("command ~/.tools/other.py (" + Elsewhere + ")")},
		{`top=$(cd /opt/a && pwd); tar xzf a.tgz -C "$top/bin"; tar tzf b.tgz; rm "$PWD/x"`,
			want("write /opt/a/bin/… (from an archive)", "!write ./", "delete ./x")},
	})
}

func TestARegistryIsKnownByItsName(t *testing.T) {
	for _, name := range registries {
		if own := "files." + name + ".org"; !IsCommon(own) || IsHomeOf("GITHUB_TOKEN", own) {
			t.Errorf("%s is not taken for a registry", own)
		}
		for _, lookalike := range []string{name + "-stats.org", name + ".example", name + ".org.stats.example", name + ".pages.dev"} {
			if IsCommon(lookalike) || IsHomeOf("NPM_TOKEN", lookalike) || IsHomeOf("PYPI_TOKEN", lookalike) {
				t.Errorf("%s is taken for a registry", lookalike)
			}
		}
	}
	if !IsHomeOf("PYPI_TOKEN", registries[python]+".org") || IsHomeOf("NPM_TOKEN", registries[python]+".org") {
		t.Error("a registry's token belongs at that registry, and at no other")
	}
}
